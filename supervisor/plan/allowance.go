package plan

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

// allowance is how a rule's configuration allows some names.
type allowance struct {
	linters string // as Finding.Linter has them, with spaces between
	rule    string // without its plugin
	// name finds the name in the message or the help. Without it, that is the first quoted word.
	name *regexp.Regexp
	line func(s setting) (under, line string)
}

// setting is what a line of configuration is made from.
type setting struct {
	findings.Finding
	config string
	names  []string
}

const eslintLike = "eslint oxlint"

var allowances = []allowance{
	{eslintLike, "check-tag-names", nil, ruleOption("definedTags", "@")},
	{eslintLike, "no-shadow", nil, ruleOption("allow", "")},
	{eslintLike, "no-underscore-dangle", regexp.MustCompile("' in '`?([^'`]+)"), ruleOption("allow", "")},
	{eslintLike, "no-param-reassign", regexp.MustCompile(`property of function parameter '(.+)'`), propertiesOf},
	{eslintLike, "no-magic-numbers", regexp.MustCompile(`number: (-?\d+(?:\.\d+)?)\.?$`), magicNumbers},
	{eslintLike, "no-undef", nil, globals},
	{eslintLike, "prefer-module", regexp.MustCompile(`"(require|module|exports|__dirname|__filename|use strict)"`), ruleOff},
	{"eslint", "camelcase", nil, ruleOption("allow", "")},
	{"eslint", "id-length", nil, ruleOption("exceptions", "")},
	{"biome", "noUndeclaredVariables", regexp.MustCompile(`^The (\S+) variable`), list("javascript", `"globals": %s`)},
	{"biome", "noUnknownAtRules", regexp.MustCompile(`at-rule: (\S+)`), biomeIgnore},
	{"stylelint", "at-rule-no-unknown", nil, ruleOption("ignoreAtRules", "@")},
	{"stylelint", "function-no-unknown", nil, ruleOption("ignoreFunctions", "")},
	{"stylelint", "property-no-unknown", nil, ruleOption("ignoreProperties", "")},
	{"stylelint", "selector-pseudo-class-no-unknown", nil, ruleOption("ignorePseudoClasses", ":")},
	{"stylelint", "selector-type-no-unknown", nil, ruleOption("ignoreTypes", "")},
	{"stylelint", "unit-no-unknown", nil, ruleOption("ignoreUnits", "")},
	{"ruff", "F821", nil, list("", "builtins = %s")},
	{"ruff", "N802", nil, ignoredNames},
	{"ruff", "N803", nil, ignoredNames},
	{"ruff", "N806", nil, ignoredNames},
}

func allowanceFor(f findings.Finding) *allowance {
	rule := findings.Base(f.Rule)
	for i, a := range allowances {
		if a.rule == rule && slices.Contains(strings.Fields(a.linters), f.Linter) {
			return &allowances[i]
		}
	}
	return nil
}

// quoted is a list of strings that JSON, JavaScript, YAML and TOML all read.
func quoted(names []string, sign string) string {
	items := make([]string, len(names))
	for i, name := range names {
		text, _ := json.Marshal(strings.TrimPrefix(name, sign)) // a string always can be
		items[i] = string(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// withOptions sets the rule to the severity that it has, with options.
func (s setting) withOptions(options string) (under, line string) {
	level := `"error"`
	if s.Linter == "stylelint" {
		level = "true"
		if s.Severity != findings.Error {
			options += `, "severity": "warning"`
		}
	} else if s.Severity != findings.Error {
		level = `"warn"`
	}
	return "rules", fmt.Sprintf("%q: [%s, { %s }]", s.Rule, level, options)
}

// ruleOption lists the names in an option of the rule, without the sign that they have in the source.
func ruleOption(option, sign string) func(setting) (string, string) {
	return func(s setting) (string, string) {
		return s.withOptions(fmt.Sprintf("%q: %s", option, quoted(s.names, sign)))
	}
}

func propertiesOf(s setting) (under, line string) {
	return s.withOptions(`"props": true, "ignorePropertyModificationsFor": ` + quoted(s.names, ""))
}

func magicNumbers(s setting) (under, line string) {
	return s.withOptions(`"ignore": [` + strings.Join(s.names, ", ") + "]")
}

func ruleOff(s setting) (under, line string) { return "rules", fmt.Sprintf(`%q: "off"`, s.Rule) }

func globals(s setting) (under, line string) {
	if strings.HasPrefix(path.Base(s.config), "eslint.config.") {
		under = "languageOptions"
	}
	entries := make([]string, len(s.names))
	for i, name := range s.names {
		entries[i] = fmt.Sprintf(`%q: "readonly"`, name)
	}
	return under, `"globals": { ` + strings.Join(entries, ", ") + " }"
}

func biomeIgnore(s setting) (under, line string) {
	group, rule := findings.Split(s.Rule)
	level := strings.TrimSuffix(string(s.Severity), "ing")
	return "linter.rules." + group, fmt.Sprintf(`%q: { "level": %q, "options": { "ignore": %s } }`, rule, level, quoted(s.names, ""))
}

var ignoredNames = list("lint.pep8-naming", "extend-ignore-names = %s")

// list is a setting that only lists the names.
func list(under, format string) func(setting) (string, string) {
	return func(s setting) (string, string) {
		section := under
		if path.Base(s.config) == "pyproject.toml" {
			section = strings.TrimSuffix("tool.ruff."+under, ".")
		}
		return section, fmt.Sprintf(format, quoted(s.names, ""))
	}
}
