package guards

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/tokens"
)

// reach is the code that a directive governs.
type reach uint8

const (
	thisLine  reach = iota
	nextLine        // of code
	nearLine        // its own line if that holds code, else the next
	fromHere        // until the same tool is told untilHere
	untilHere       // ends a fromHere
	nearOrOn        // its own line if that holds code, else fromHere
	wholeFile
	optIn // asks for more checking, so it is the removal that silences
)

// A form is one way of writing a suppression.
type form struct {
	tool    string // directives of one tool can stand in for each other
	reach   reach
	pattern *regexp.Regexp // matches at the start of a comment; its group lists the rules, and none means all
}

func newForm(tool string, reach reach, pattern string) form {
	return form{tool, reach, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

const (
	ruleList  = `(?s:\s(.*)|$)`
	codeList  = `(?:\s*:\s*([A-Za-z]+\d+(?:[\s,]+[A-Za-z]+\d+)*))?`
	eslintish = `(?:es|ox)lint`
)

// The first form that matches counts.
var forms = []form{
	newForm("eslint", nextLine, eslintish+`-disable-next-line`+ruleList),
	newForm("eslint", thisLine, eslintish+`-disable-line`+ruleList),
	newForm("eslint", fromHere, eslintish+`-disable`+ruleList),
	newForm("eslint", untilHere, eslintish+`-enable`+ruleList),
	newForm("stylelint", nextLine, `stylelint-disable-next-line`+ruleList),
	newForm("stylelint", thisLine, `stylelint-disable-line`+ruleList),
	newForm("stylelint", fromHere, `stylelint-disable`+ruleList),
	newForm("stylelint", untilHere, `stylelint-enable`+ruleList),
	newForm("tslint", nextLine, `tslint:\s*disable-next-line:?(.*)`),
	newForm("tslint", thisLine, `tslint:\s*disable-line:?(.*)`),
	newForm("tslint", fromHere, `tslint:\s*disable:?(.*)`),
	newForm("tslint", untilHere, `tslint:\s*enable:?(.*)`),
	newForm("biome", wholeFile, `biome-ignore-all\b([^:]*)`),
	newForm("biome", fromHere, `biome-ignore-start\b([^:]*)`),
	newForm("biome", untilHere, `biome-ignore-end\b([^:]*)`),
	newForm("biome", nextLine, `(?:biome|rome)-ignore\b([^:]*)`),
	newForm("deno", wholeFile, `deno-lint-ignore-file`+ruleList),
	newForm("deno", nextLine, `deno-lint-ignore`+ruleList),
	newForm("svelte", nextLine, `svelte-ignore`+ruleList),

	newForm("types", wholeFile, `(?i:@ts-nocheck)|@noflow\b`),
	newForm("types", nextLine, `@ts-ignore|@vue-(?:ignore|skip)|\$Flow(?:FixMe|Ignore|Issue|ExpectedError)`),
	newForm("types", nextLine, `@(?:ts|vue)-(expect-error)`),
	newForm("types", optIn, `(@ts-check|@flow|pyright:\s*strict|mypy:\s*strict)\b`),
	newForm("types", nearOrOn, `(?:type|pyright|ty|pyrefly):\s*ignore\b(?:\[([^\]]*)\])?`),
	newForm("types", nearLine, `pyre-(?:ignore|fixme)|pytype:\s*disable`),
	newForm("type settings", wholeFile, `(?:mypy|pyright):\s*(.*)`),

	newForm("format", wholeFile, `(?:deno-fmt|dprint)-ignore-file|@no(?:format|prettier)\b`),
	newForm("format", fromHere, `(?:prettier|oxfmt|dprint|deno-fmt)-ignore-start|(?:fmt|autopep8|@formatter):\s*off|yapf:\s*disable`),
	newForm("format", untilHere, `(?:prettier|oxfmt|dprint|deno-fmt)-ignore-end|(?:fmt|autopep8|@formatter):\s*on|yapf:\s*enable`),
	newForm("format", nearLine, `(?:prettier|oxfmt|dprint|deno-fmt)-ignore|fmt:\s*skip`),
	newForm("isort", wholeFile, `(?:ruff:\s*)?isort:\s*skip_file`),
	newForm("isort", fromHere, `(?:ruff:\s*)?isort:\s*off`),
	newForm("isort", untilHere, `(?:ruff:\s*)?isort:\s*on`),
	newForm("isort", nearLine, `(?:ruff:\s*)?isort:\s*(?:skip|split)`),

	newForm("noqa", wholeFile, `(?i:(?:ruff|flake8)\s*[:=]\s*noqa)`+codeList),
	newForm("noqa", wholeFile, `ruff\s*:\s*file-ignore\s*\[([^\]]*)`),
	newForm("noqa", fromHere, `ruff\s*:\s*disable\s*\[([^\]]*)`),
	newForm("noqa", untilHere, `ruff\s*:\s*enable\s*\[([^\]]*)`),
	newForm("noqa", nearLine, `ruff\s*:\s*ignore\s*\[([^\]]*)`),
	newForm("noqa", thisLine, `(?i:noqa)\b`+codeList),
	newForm("pylint", wholeFile, `pylint:\s*(?:skip-file|disable-all)`),
	newForm("pylint", nextLine, `pylint:\s*disable-next\s*=([^#]*)`),
	newForm("pylint", nearOrOn, `pylint:\s*disable\s*=([^#]*)`),
	newForm("pylint", untilHere, `pylint:\s*enable\s*=([^#]*)`),

	newForm("nolint", nearLine, `nolint\b(?::\s*([\w-]+(?:\s*,\s*[\w-]+)*))?`),
	newForm("staticcheck", wholeFile, `lint:file-ignore\s+(\S+)`),
	newForm("staticcheck", nearLine, `lint:ignore\s+(\S+)`),
	newForm("revive", nearLine, `revive:disable-(?:next-)?line(?::(\S+))?`),
	newForm("revive", fromHere, `revive:disable(?::(\S+))?`),
	newForm("revive", untilHere, `revive:enable(?::(\S+))?`),
	newForm("nosec", nearLine, `(?:nosec|gosec:disable)\b:?((?:[\s,]+[A-Z]\d+)*)`),

	newForm("coverage", nearLine, `(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)\b|pragma:\s*no cover`),
	newForm("other", wholeFile, `((?:jshint|jslint|jscs:)\s*\S+:\S+|jscs:disable|@ts-(?:self-types|strict-ignore))`),
	newForm("other", nearLine, `(NOSONAR|NOLINT\w*|nosemgrep|noinspection\s+\S+|skipcq|(?:lgtm|codeql)\s*\[.*|@suppress\s*\{.*`+
		`|(?:exhaustive|exhaustruct|gocyclo|go-sumtype):ignore|\w+(?:lint|ls|spell)[-: ](?:disable|ignore)(?:[-:].*|\s.*|$))`),
}

var (
	// ESLint reads configuration only from block comments, and only from their start.
	inlineConfig = regexp.MustCompile(`(?s)^/\*\s*(eslint-env|globals?|exported|` + eslintish + `)\s(.*?)(?:\s--+\s.*)?\*/$`)
	setting      = regexp.MustCompile(`(?s)[\w@/$-]+["']?(?:\s*:\s*(?:\[.*?\]\s*(?:,|$)|[^,\s]+))?`)
	enabling     = regexp.MustCompile(`:\[?(?:error|warn|1|2)\]?$`)

	generated = regexp.MustCompile(`(?i)@generated\b|\bcode generated\b|\bdo not (?:edit|modify)\b(?:\W*$| this file| by hand| manually)` +
		`|<auto-?generated|\bauto-?generated (?:file|by|code)|^\W*(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically )generated\W*$` +
		`|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )?generated|generated by swagger`)
	goDirective = regexp.MustCompile(`^//(?:go:build|\s*\+build|line)\s+(.*)`)

	// What silences a linter in a language that has no scanner here.
	anySuppression = regexp.MustCompile(`(?i)\b(?:\w*lint\w*|shellcheck|rubocop|phpcs|phpstan|psalm|checkov|tfsec|trivy|vale|sqlfluff|cppcheck|detekt|prettier|clang-format|cspell|codespell|typos|credo|zizmor)` +
		`[-:\s]+(?:disable|ignore|off|skip|suppress|todo)\b[^\r\n]*|#!?\[(?:allow|expect)\([^\r\n]*|@Suppress\w*[^\r\n]*|\[SuppressMessage[^\r\n]*` +
		`|pragma\s+(?:warning\s*\(?\s*disable|\w+ diagnostic ignored)[^\r\n]*|\b(?:noqa|nolint\w*|nosec|nosonar|nosemgrep|nopmd)\b[^\r\n]*|//\s*ignore(?:_for_file)?:[^\r\n]*`)
	anyResumption = regexp.MustCompile(`(?i)\b(?:\w*lint\w*|rubocop|phpcs|vale|clang-format|cspell)[-:\s]+(?:enable|on)\b|NOLINTEND|pragma\s+warning\s+restore`)

	// A directive starts a comment, one of its lines, or a comment within it.
	segmentStart = regexp.MustCompile(`(?m)(?:^|//|#)(?:<!--|[\s/*#!])*`)
	description  = regexp.MustCompile(`(?s)(?:^|\s)--+(?:\s.*|$)`)
)

// directive is a form as it stands in a file, for one rule.
type directive struct {
	tool, rule string // no rule: all of them
	reach      reach
	start, end int // the rows that it governs, end excluded
	comment    tokens.Token
	heir       *directive // the directive in the new text that has been matched with it
}

// passTo matches an old directive with a new one, unless it already went to other code.
func (d *directive) passTo(heir *directive) bool {
	if d.heir != nil && d.heir.start != heir.start {
		return false
	}
	d.heir = heir
	return true
}

const endless = math.MaxInt

// directives lists what a text says to tools, in order. A range is one entry, with its end.
func (v *version) directives() []*directive {
	var list []*directive
	open := map[string]map[string]*directive{} // by tool and rule
	for _, d := range v.rawDirectives() {
		own, next := v.rowAt(d.comment.Line), v.rowAt(d.comment.EndLine()+1)
		trailing := own < next
		if d.reach == nearOrOn && !trailing {
			d.reach = fromHere
		}
		d.start, d.end = own, own+1
		switch d.reach {
		case untilHere:
			for rule, opened := range open[d.tool] {
				if d.rule == "" || d.rule == rule {
					opened.end = next
					delete(open[d.tool], rule)
				}
			}
			if open[d.tool][""] != nil { // one rule is taken out of a blanket suppression
				list = append(list, &directive{tool: d.tool, rule: d.rule, reach: optIn, comment: d.comment})
			}
			continue
		case fromHere:
			if open[d.tool][d.rule] != nil {
				continue
			}
			if open[d.tool] == nil {
				open[d.tool] = map[string]*directive{}
			}
			open[d.tool][d.rule], d.end = d, endless
		case wholeFile:
			d.start, d.end = 0, endless
		case nextLine:
			d.start, d.end = next, next+1
		case nearLine:
			// JSX wraps a comment in braces, which are not the code it speaks of.
			if trailing && v.rows[own].key == "{ } " {
				d.start, d.end = next, next+1
			}
		default:
		}
		list = append(list, d)
	}
	return list
}

func (v *version) rawDirectives() []*directive {
	var list []*directive
	add := func(at tokens.Token, tool string, reach reach, rules ...string) {
		for _, rule := range rules {
			list = append(list, &directive{tool: tool, rule: rule, reach: reach, comment: at})
		}
	}
	for _, comment := range v.Comments {
		if generated.MatchString(comment.Text) {
			add(comment, "generated", wholeFile, "")
		}
		if m := goDirective.FindStringSubmatch(comment.Text); m != nil && v.Language == tokens.Go {
			add(comment, "go", wholeFile, strings.NewReplacer(" && ", ",", " || ", " ").Replace(m[1]))
		}
		if m := inlineConfig.FindStringSubmatch(comment.Text); m != nil {
			for _, entry := range setting.FindAllString(m[2], -1) {
				entry = strings.ReplaceAll(keyOf(entry), " ", "")
				switch isRule := strings.HasSuffix(m[1], "lint"); {
				case isRule && enabling.MatchString(entry):
					add(comment, "eslint", optIn, ruleName(entry[:strings.IndexByte(entry, ':')]))
				case isRule && !strings.Contains(entry, ":"):
				default:
					add(comment, strings.TrimSuffix(m[1], "s")+" settings", wholeFile, entry)
				}
			}
		} else if v.Language != tokens.Plain {
			readForms(comment, add)
		}
	}
	if v.Language == tokens.Plain {
		v.eachMatch(anySuppression, func(at tokens.Token) { add(at, "other", nearLine, strings.Join(words(at.Text), " ")) })
		v.eachMatch(anyResumption, func(at tokens.Token) { add(at, "other", optIn, strings.Join(words(at.Text), " ")) })
	}
	for _, t := range v.Code {
		if t.Text == "no_type_check" && v.Language == tokens.Python {
			add(t, "no_type_check", thisLine, "")
		}
	}
	return list
}

// maxDirective is how much of a comment is read as one directive, in bytes.
const maxDirective = 4096

// hints are the words of which every form holds one. Most comments have none, and are passed over quickly.
var hints = strings.Fields(`ignore disable enable @ts- @vue- flow @no pyr mypy fmt: pep8 @formatter isort noqa lint nosec nosonar nosem noinsp skipcq lgtm codeql @suppress pragma jshint jscs`)

func readForms(comment tokens.Token, add func(tokens.Token, string, reach, ...string)) {
	text := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && (unicode.IsSpace(r) || r == '\ufeff') {
			return ' '
		}
		return r
	}, strings.TrimSuffix(strings.TrimSuffix(comment.Text, "*/"), "-->"))
	for _, at := range segmentStart.FindAllStringIndex(text, -1) {
		segment := text[at[1]:min(at[1]+maxDirective, len(text))]
		head := strings.ToLower(segment[:min(len(segment), 32)])
		if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(head, hint) }) {
			continue
		}
		for _, f := range forms {
			if m := f.pattern.FindStringSubmatch(segment); m != nil {
				add(comment, f.tool, f.reach, listedRules(strings.Join(m[1:], ""))...)
				break
			}
		}
	}
}

// listedRules reads a list of rules. An empty list, like "all", gives the one rule "".
func listedRules(list string) []string {
	rules := strings.FieldsFunc(description.ReplaceAllString(list, ""), func(r rune) bool { return strings.ContainsRune(", \t\r\n*", r) })
	if len(rules) == 0 || slices.Contains(rules, "all") || slices.Contains(rules, "lint") {
		return []string{""}
	}
	for i, rule := range rules {
		rules[i] = ruleName(rule)
	}
	return rules
}

// ruleName spells a rule the same way for every linter: "style/noNestedTernary" is "nonestedternary".
func ruleName(rule string) string {
	if inner, wrapped := strings.CutSuffix(rule, ")"); wrapped && !strings.Contains(inner, "/") {
		rule = inner[strings.IndexByte(inner, '(')+1:]
	}
	if name := strings.Join(words(rule[strings.LastIndexByte(rule, '/')+1:]), ""); name != "" {
		return name
	}
	return rule
}

func (v *version) eachMatch(pattern *regexp.Regexp, visit func(tokens.Token)) {
	for _, at := range pattern.FindAllStringIndex(v.Source, -1) {
		line, _ := v.Position(at[0])
		visit(tokens.Token{Text: v.Source[at[0]:at[1]], Offset: at[0], Line: line})
	}
}
