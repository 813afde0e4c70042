package soundness

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// pair is two versions of a program, as run.mjs reads it.
type pair struct {
	Seed       uint64   `json:"seed"`
	File       string   `json:"file"`
	Before     string   `json:"before"`
	After      string   `json:"after"`
	Parameters []string `json:"parameters"` // of main; a name says what kind of value it gets
	Options    options  `json:"options"`
	Watchful   bool     `json:"watchful"` // see world.mjs
	origin     string
}

// options are those of a tsconfig that change what the compiler emits.
type options struct {
	VerbatimModuleSyntax    bool `json:"verbatimModuleSyntax"`
	UseDefineForClassFields bool `json:"useDefineForClassFields"`
	EmitDecoratorMetadata   bool `json:"emitDecoratorMetadata"`
}

// parameters lists what main may take, each with its type in TypeScript.
var parameters = strings.Split("a: any,b: any,c: any,o: any,p: any,f: any,g: any,xs: any,more: any,later: any,items: any,Box: any,"+
	"n: number,m: number,s: string,t: string,flag: boolean,maybe: string | null | undefined,either: string | number,"+
	"opt: { x: number; next?: any } | undefined,words: string[],numbers: number[],bytes: Uint8Array", ",")

// code is a piece of both versions.
type code [2]string

// place is what surrounds a hole.
type place struct {
	depth             int
	function          string // "", "async" or "generator"
	loop              bool
	readable, mutable []string
}

type generator struct {
	*grammar
	random *rand.Rand
	file   string
	focus  *rewrite // nil once it is placed
	extra  float64  // the chance that a hole gets a further rewrite, which keeps behaviour
	names  int
}

// generate returns a pair that differs by the focus alone, or with noise by other edits too.
func (g *grammar) generate(seed uint64, focus rewrite, noise bool) pair {
	random := rand.New(rand.NewPCG(seed, 0))
	gen := generator{grammar: g, random: random, focus: &focus}
	gen.file = cmp.Or(map[string]string{"ts": "a.ts", "jsx": "a.jsx", "script": "a.cjs", "module": pick(random, "a.js", "a.js", "a.ts")}[focus.needs],
		pick(random, "a.js", "a.js", "a.js", "a.cjs", "a.ts"))
	root := place{depth: 1 + random.IntN(2), readable: []string{"a", "a", "b", "b", "c", "o", "xs"}, mutable: []string{"a", "b"}}
	if gen.file != "a.ts" {
		root.readable = append(root.readable, "n", "s")
	}
	if noise {
		root.depth += random.IntN(2)
		gen.extra = pick(random, 0, 0, 0.1, 0.3)
	}
	var program code
	for gen.focus != nil {
		gen.names = 0
		program = gen.fill(map[bool]byte{true: 'Z', false: 'U'}[focus.fills == 'Z'], root)
	}
	p := pair{Seed: seed, File: gen.file, Watchful: noise && random.IntN(2) == 0, origin: focus.String()}
	if noise && random.IntN(2) == 0 {
		program[0], program[1] = program[1], program[0]
	}
	if noise && focus.keeps && random.IntN(4) == 0 {
		program[1], p.origin = slip(random, program[1]), "a slip in "+p.origin
	}
	p.Options = options{random.IntN(2) == 0, random.IntN(2) == 0, random.IntN(2) == 0}
	p.complete(program)
	return p
}

func pick[T any](random *rand.Rand, list ...T) T { return list[random.IntN(len(list))] }

var word = regexp.MustCompile(`\w+`)

// complete declares the names that the program uses.
func (p *pair) complete(program code) {
	words := word.FindAllString(program[0]+" "+program[1], -1)
	uses := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(words, name) })
	}
	var declared []string
	for _, parameter := range parameters {
		name, _, _ := strings.Cut(parameter, ":")
		if !uses(name) {
			continue
		}
		if p.File != "a.ts" {
			parameter = name
		}
		p.Parameters, declared = append(p.Parameters, name), append(declared, parameter)
	}
	header := ""
	switch {
	case p.File == "a.cjs" && uses("emit"):
		header = "const { emit } = require(\"./dep.js\");\n"
	case uses("bump", "live"):
		header = "import { bump, emit, live } from \"./dep.js\";\n"
	case uses("emit"):
		header = "import { emit } from \"./dep.js\";\n"
	}
	if uses("count", "step") {
		header += "let count = 0;\nfunction step() { return ++count; }\nexport const total = () => count;\n"
	}
	list := strings.Join(declared, ", ")
	p.Before = header + strings.ReplaceAll(program[0], "PARAMETERS", list) + "\n"
	p.After = header + strings.ReplaceAll(program[1], "PARAMETERS", list) + "\n"
}

func (g *generator) fits(form template, at place) bool {
	switch form.needs {
	case "async", "generator":
		return at.function == form.needs
	case "loop":
		return at.loop
	case "module":
		return g.file != "a.cjs"
	case "script":
		return g.file == "a.cjs"
	case "ts", "jsx":
		return g.file == "a."+form.needs
	}
	return true
}

// fill returns code for a hole.
func (g *generator) fill(letter byte, at place) code {
	var text string
	switch letter {
	case 'N':
		g.names++
		text = fmt.Sprintf("v%d", g.names)
	case 'V':
		text = pick(g.random, at.readable...)
	case 'M':
		text = pick(g.random, at.mutable...)
	case 'B':
		at.loop = true
		return g.fill('S', at)
	case 'X', 'P', 'W', 'Y':
		at.loop, at.function = false, map[byte]string{'W': "async", 'Y': "generator"}[letter]
		return g.fill(map[bool]byte{true: 'E', false: 'S'}[letter == 'X'], at)
	case 'E':
		if at.depth <= 0 && !g.awaits(letter, at) || g.random.IntN(3) == 0 {
			return g.fill('Q', at)
		}
		at.depth--
		inner := g.choose(letter, at)
		return code{"(" + inner[0] + ")", "(" + inner[1] + ")"}
	case 'S':
		if at.depth <= 0 {
			return g.fill('R', at)
		}
		at.depth--
		first := g.choose(letter, at)
		if g.random.IntN(3) > 0 {
			return first
		}
		second := g.choose(pick[byte](g.random, 'S', 'R'), at)
		return code{first[0] + "\n" + second[0], first[1] + "\n" + second[1]}
	default:
		return g.choose(letter, at)
	}
	return code{text, text}
}

// awaits reports whether the focus could go here.
func (g *generator) awaits(letter byte, at place) bool {
	return g.focus != nil && g.focus.fills == letter && g.fits(g.focus.template, at)
}

func (g *generator) choose(letter byte, at place) code {
	if g.awaits(letter, at) && (letter == 'Z' || letter == 'U' || g.random.IntN(2) == 0) {
		focus := g.focus
		g.focus = nil
		return g.expand(code{focus.text, focus.after}, at)
	}
	if (letter == 'E' || letter == 'S') && g.random.Float64() < g.extra {
		for {
			r := pick(g.random, g.rewrites...)
			switch {
			case r.fills != letter || !g.fits(r.template, at):
			case r.keeps:
				return g.expand(code{r.text, r.after}, at)
			default: // Either side of a near miss is unusual code for both versions to share.
				side := pick(g.random, r.text, r.after)
				return g.expand(code{side, side}, at)
			}
		}
	}
	for {
		if form := pick(g.random, g.plain[letter]...); g.fits(form, at) {
			return g.expand(code{form.text, form.text}, at)
		}
	}
}

var hole = regexp.MustCompile(`\$([A-Z]\d?)(?:\{(=?)\$(N\d?)\})?`)

// expand fills the holes of two templates alike.
func (g *generator) expand(templates code, at place) code {
	type filling struct {
		code
		variable string // stands for the name in the hole's braces, which may differ between the sides
	}
	filled := map[string]filling{}
	var get func(name, assignable, variable string, side int) string
	get = func(name, assignable, variable string, side int) string {
		f, known := filled[name]
		if !known {
			inner := at
			if variable != "" {
				g.names++
				f.variable = fmt.Sprintf("‹%d›", g.names)
				inner.readable = append(slices.Clip(at.readable), slices.Repeat([]string{f.variable}, 5)...)
				if assignable != "" {
					inner.mutable = append(slices.Clip(at.mutable), f.variable, f.variable, f.variable)
				}
			}
			f.code = g.fill(name[0], inner)
			filled[name] = f
		}
		if f.variable == "" {
			return f.code[side]
		}
		return strings.ReplaceAll(f.code[side], f.variable, get(variable, "", "", side))
	}
	for side := range templates {
		templates[side] = hole.ReplaceAllStringFunc(templates[side], func(text string) string {
			parts := hole.FindStringSubmatch(text)
			return get(parts[1], parts[2], parts[3], side)
		})
	}
	return templates
}

// slips lists, for a token, what a careless edit may put in its place.
var slips = map[string][]string{
	"a": {"b"}, "b": {"a", "c"}, "o": {"p"}, "p": {"o"}, "f": {"g"}, "g": {"f"}, "x": {"y"}, "y": {"x"}, "n": {"m"}, "s": {"t"},
	"v1": {"v2", "a"}, "v2": {"v1", "v3"}, "v3": {"v1", "v2"}, "0": {"1", "(-0)"}, "1": {"0", `"1"`}, "2": {"1"},
	"null": {"undefined"}, "undefined": {"null"}, "true": {"false"}, "false": {"true", "0"},
	"===": {"==", "!=="}, "!==": {"!=", "==="}, "==": {"==="}, "!=": {"!=="}, "<=": {"<"}, ">=": {">"}, "+": {"-"}, "!": {"", "!!"},
	"&&": {"||"}, "||": {"??", "&&"}, "??": {"||"}, "?.": {"."}, "+=": {"=", "-="}, "...": {""},
	"let": {"var", "const"}, "const": {"var", "let"}, "var": {"let", "const"}, "break": {"continue", ""}, "continue": {"break", ""},
	"return": {"", "throw"}, "throw": {"return"}, "await": {""}, "yield": {""}, "async": {""}, "else": {""}, "new": {""},
	"finally": {"catch"}, "of": {"in"}, "typeof": {"void"}, "static": {""},
}

var token = regexp.MustCompile(`\w+|[=!]==?|[<>+]=|=>|\+\+|&&|\|\||\?[?.]|\.\.\.|[+!]`)

// slip changes one token.
func slip(random *rand.Rand, text string) string {
	spans := slices.DeleteFunc(token.FindAllStringIndex(text, -1), func(span []int) bool { return slips[text[span[0]:span[1]]] == nil })
	if len(spans) == 0 {
		return text
	}
	span := pick(random, spans...)
	return text[:span[0]] + pick(random, slips[text[span[0]:span[1]]]...) + text[span[1]:]
}
