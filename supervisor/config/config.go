// Package config holds lintburn's options, and reads them from lintburn.toml.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/source"
)

// Name is the optional file in the project root.
const Name = "lintburn.toml"

// Options are the settings of every command. Each key is named like its flag.
type Options struct {
	Agent      string   `toml:"agent"` // "claude" or "codex"
	AgentCmd   string   `toml:"agent-cmd"`
	AgentArgs  List     `toml:"agent-arg"`
	AgentReads List     `toml:"agent-read"` // secret files and folders that AgentCmd may read
	Models     List     `toml:"model"`      // for the first attempt, the second, and so on
	Timeout    Duration `toml:"timeout"`
	Attempts   int      `toml:"attempts"`
	Jobs       int      `toml:"jobs"`
	AskAgain   bool     `toml:"-"` // a flag only: in the file it would pay for each decline in every run

	Rules        List              `toml:"rule"`
	ExcludeRules List              `toml:"exclude-rule"`
	Severity     findings.Severity `toml:"severity"`
	Exclude      List              `toml:"exclude"`
	Since        string            `toml:"since"`
	Shard        Shard             `toml:"shard"`
	MaxFiles     *int              `toml:"max-files"` // nil: the default, which depends on the run

	MaxTime   Duration `toml:"max-time"`
	MaxTokens int64    `toml:"max-tokens"`
	MaxCost   float64  `toml:"max-cost"` // in US dollars

	// LintScript and FormatScript are read in place of the root's scripts. With "", no package's script is.
	LintScript   *string `toml:"lint-script"`
	FormatScript *string `toml:"format-script"`
	NoFormat     bool    `toml:"no-format"`

	Unsafe     bool `toml:"unsafe"`
	TypeAware  bool `toml:"type-aware"`
	TypeCheck  bool `toml:"type-check"`
	LinterArgs List `toml:"linter-args"`

	Checks       List     `toml:"check"`
	CheckTimeout Duration `toml:"check-timeout"` // 0: the same as Timeout
	NoTypecheck  bool     `toml:"no-typecheck"`
	Require      string   `toml:"require"` // a level of evidence
	NoGuards     List     `toml:"no-guard"`

	Commit        bool   `toml:"commit"`
	CommitMessage string `toml:"commit-message"` // "{summary}" stands for what was fixed
	Split         List   `toml:"split"`
	CommitLines   int    `toml:"max-commit-lines"` // of a commit that needs reading; 0: no limit
	StateDir      string `toml:"state-dir"`

	Instructions string            `toml:"instructions"`
	Guidance     map[string]string `toml:"guidance"` // by rule

	Linters []Linter `toml:"linter"`
}

// Splits are the ways to divide commits further.
var Splits = []string{"owner", "rule", "workspace"}

// Defaults are the options of a project without the file.
func Defaults() Options {
	return Options{Timeout: Duration{5 * time.Minute}, Attempts: 3, Jobs: 12, CommitLines: 400}
}

// Load reads the project's file over the defaults.
func Load(root string) (Options, error) {
	text, err := os.ReadFile(filepath.Join(root, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return Defaults(), nil
	} else if err != nil {
		return Defaults(), err
	}
	o, err := Parse(text)
	if o.StateDir != "" && !filepath.IsAbs(o.StateDir) {
		o.StateDir = filepath.Join(root, o.StateDir)
	}
	for i, path := range o.AgentReads {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
			o.AgentReads[i] = filepath.Join(root, path)
		}
	}
	return o, err
}

// Parse reads the file's text over the defaults.
func Parse(text []byte) (Options, error) {
	o := Defaults()
	if !utf8.Valid(text) {
		return o, fmt.Errorf("%s is not UTF-8; save it as UTF-8", Name)
	}
	if err := optionBelowTable(source.Plain(text)); err != nil {
		return o, err
	}
	err := toml.NewDecoder(bytes.NewReader(source.Plain(text))).DisallowUnknownFields().Decode(&o)
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		key := strings.Join(strict.Errors[0].Key(), ".")
		return Defaults(), fmt.Errorf("%s, line %d: unknown key %q%s", Name, line, key, Suggest(key, keys()))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return Defaults(), fmt.Errorf("%s, line %d: %s", Name, line, reword(bad.Error()))
	}
	if err == nil {
		err = o.Validate()
	}
	if err != nil {
		return Defaults(), fmt.Errorf("%s: %w", Name, err)
	}
	return o, nil
}

// wrongType matches the decoder's complaint, which names our struct field and not the user's key.
var wrongType = regexp.MustCompile(`cannot decode TOML (.+?) into struct field \S+ of type (\S+)`)

func reword(complaint string) string {
	if match := wrongType.FindStringSubmatch(complaint); match != nil {
		wanted := map[string]string{"int": "a whole number, without quotes", "*int": "a whole number, without quotes",
			"int64": "a whole number, without quotes", "float64": "a number, without quotes", "bool": "true or false, without quotes"}
		return "the value must be " + cmp.Or(wanted[match[2]], "of another kind than "+match[1])
	}
	// The decoder names the first byte of a character, which for a pasted no-break space reads as a letter.
	return strings.NewReplacer("toml: ", "", "U+00C2 'Â'", "(a no-break space?)").Replace(complaint)
}

func keys() []string {
	var names []string
	for field := range reflect.TypeFor[Options]().Fields() {
		if key := field.Tag.Get("toml"); key != "-" {
			names = append(names, key)
		}
	}
	for field := range reflect.TypeFor[Linter]().Fields() {
		names = append(names, "linter."+field.Tag.Get("toml"))
	}
	return names
}

// Validate names the first option whose value makes no sense.
func (o Options) Validate() error {
	for _, rule := range []struct {
		broken bool
		says   string
	}{
		{o.Agent != "" && o.Agent != "claude" && o.Agent != "codex", `agent must be "claude" or "codex"; use agent-cmd for any other`},
		{o.Agent != "" && o.AgentCmd != "", "name one agent: agent or agent-cmd"},
		{o.Severity != "" && !slices.Contains(findings.Severities, o.Severity), "severity must be error, warning or info"},
		{!slices.Contains([]string{"", "proved", "tested", "review"}, o.Require), "require must be proved, tested or review"},
		{o.Timeout.Duration <= 0, "timeout must be more than 0"},
		{o.Attempts < 1, "attempts must be at least 1"},
		{o.Jobs < 1, "jobs must be at least 1"},
		{o.MaxFiles != nil && *o.MaxFiles < 0, "max-files cannot be negative; 0 means no limit"},
		{o.MaxTime.Duration < 0 || o.MaxTokens < 0 || !(o.MaxCost >= 0), "max-time, max-tokens and max-cost cannot be negative"},
		{o.CheckTimeout.Duration < 0, "check-timeout cannot be negative"},
		{o.CommitMessage != "" && strings.TrimSpace(o.CommitMessage) == "", "commit-message cannot be blank"},
		{slices.ContainsFunc(o.Split, func(key string) bool { return !slices.Contains(Splits, key) }), "split must be owner, rule or workspace"},
		{o.CommitLines < 0, "max-commit-lines cannot be negative; 0 means no limit"},
		{slices.Contains(o.AgentReads, ""), "agent-read cannot be empty"},
		{slices.Contains(o.Checks, ""), "a check cannot be empty"},
	} {
		if rule.broken {
			return errors.New(rule.says)
		}
	}
	return validateLinters(o.Linters)
}

// Selection is the findings that the options select.
func (o Options) Selection() findings.Selection {
	return findings.Selection{Rules: o.Rules, Except: o.ExcludeRules, Severity: o.Severity}
}

// Policy is what the options allow to be fixed.
func (o Options) Policy() rules.Policy {
	return rules.Policy{Selection: o.Selection(), Unsafe: o.Unsafe, Checked: len(o.Checks) > 0}
}

// DeclaredNames lists the linters of lintburn.toml.
func (o Options) DeclaredNames() []string {
	return lists.Map(o.Linters, func(l Linter) string { return l.Name })
}

// GuidanceFor returns the user's advice on the rules of these findings, by rule. Of two keys that
// mean one rule, the later in the alphabet counts.
func (o Options) GuidanceFor(list []findings.Finding) map[string]string {
	advice, reported := map[string]string{}, findings.ByRule(list)
	for _, name := range slices.Sorted(maps.Keys(o.Guidance)) {
		for rule := range reported {
			if findings.Means(name, rule) {
				advice[rule] = o.Guidance[name]
			}
		}
	}
	return advice
}
