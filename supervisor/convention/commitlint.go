package convention

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// commitlint is a text that holds its rules, each written `name: [level, when, value]`. Its
// configuration files and what `--print-config` prints have that in common, in every version.
type commitlint string

var commitlintFile = regexp.MustCompile(`^(?:\.commitlintrc(?:\.\w+)?|commitlint\.config\.\w+)$`)

// commitlintRules has the project's commitlint resolve its presets. Where that cannot be done, the file's own rules serve.
func commitlintRules(ctx context.Context, p *project.Project) (_ commitlint, found bool) {
	var manifest struct{ Commitlint json.RawMessage }
	_ = source.ReadJSON(p.Abs("package.json"), &manifest) // many projects have none
	text := []byte(manifest.Commitlint)
	entries, _ := os.ReadDir(p.Root) // it was read for the lint
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return commitlintFile.MatchString(e.Name()) }); i >= 0 {
		text, _ = os.ReadFile(p.Abs(entries[i].Name()))
	}
	if program := project.Above(p.Root, "node_modules/.bin/commitlint"); program != "" && text != nil {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		if out, err := sandbox.Capture(ctx, sandbox.Command{Dir: p.Root, Argv: []string{program, "--print-config"}}); err == nil && out.Code == 0 {
			text = out.Stdout
		}
	}
	return commitlint(ansi.Strip(string(text))), text != nil
}

var word = regexp.MustCompile(`[^\s,'"\[\]]+`)

// rule returns the value of a rule that is on, and applies "always" or "never".
func (c commitlint) rule(name, when string) (values []string, on bool) {
	m := regexp.MustCompile(`\b` + name + `['"]?:\s*\[\s*(?:[12]|\w+\.(?:Error|Warning)),\s*['"]?` + when + `['"]?([^\]]*)\]`).FindStringSubmatch(string(c))
	if m == nil {
		return nil, false
	}
	return word.FindAllString(m[1], -1), true
}

// style keeps to the rules, and where they leave a choice, to the history.
func (c commitlint) style(past history) Style {
	used, kind, scope := past.of(conventional), "chore", ""
	if allowed, _ := c.rule("type-enum", "always"); len(allowed) > 0 {
		kind = cmp.Or(firstOf(slices.Concat(types, []string{"lint", "fix"}), allowed), allowed[0])
	} else {
		kind = cmp.Or(firstOf(types, used.column(1)), kind)
	}
	if _, needed := c.rule("scope-empty", "never"); needed {
		allowed, _ := c.rule("scope-enum", "always")
		scope = cmp.Or(firstOf(slices.Concat(scopes, used.column(2), allowed), allowed), "lint")
	}
	s := Style{prefix: conventionalPrefix(kind, scope), lower: true}
	if cases, _ := c.rule("subject-case", "always"); len(cases) > 0 {
		s.lower = slices.ContainsFunc(cases, func(name string) bool { return strings.HasPrefix(name, "lower") })
		s.allLower = s.lower
	}
	if limit, _ := c.rule("header-max-length", "always"); len(limit) > 0 {
		s.width, _ = strconv.Atoi(limit[0]) // a variable's name leaves the usual
	}
	return s
}
