package guards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// stubbed finds a function that worked something out, and now is empty, returns a constant or only throws.
func (g *gutter) stubbed() string {
	type tally struct{ stubs, real []*outline.Block }
	count := func(v *version) (map[string]*tally, []string) {
		byName := map[string]*tally{}
		var order []string
		for s := range v.root.All() {
			for _, b := range s.Blocks {
				if b.Kind != outline.Body && b.Kind != outline.Expression {
					continue
				}
				for _, name := range v.addresses(s) {
					if byName[name] == nil {
						byName[name], order = &tally{}, append(order, name)
					}
					if t := byName[name]; v.isStub(b) {
						t.stubs = append(t.stubs, b)
					} else {
						t.real = append(t.real, b)
					}
				}
			}
		}
		return byName, order
	}
	before, order := count(g.before)
	after, _ := count(g.after)
	for _, name := range order {
		was, is := before[name], after[name]
		if is == nil || len(is.stubs) <= len(was.stubs) || len(is.real) >= len(was.real) {
			continue
		}
		kept := set{}
		for _, b := range slices.Concat(is.stubs, is.real) {
			for _, t := range g.after.Code[b.Start:b.End] {
				kept.note(t)
			}
		}
		onlyThrows := len(is.real) == 0 && !kept["return"] && slices.ContainsFunc(is.stubs, func(b *outline.Block) bool { return throws[g.after.At(b.Start).Text] })
		for _, b := range was.real {
			if slices.Contains(g.before.changed[b.Start:b.End], true) && (g.hasLogic(b, kept) || onlyThrows && g.returnedValue(b)) {
				return fmt.Sprintf("The edit turns the function in %s (line %d) into a stub; it must still compute what it did.",
					quote(g.before.title(b.Owner)), g.before.At(b.Start-1).Line)
			}
		}
	}
	return ""
}

// title names a statement by what it declares, or else by how it starts: `it("adds"`.
func (v *version) title(s *outline.Statement) string {
	const most = 6 // tokens
	if s.Name != "" {
		return s.Name
	}
	var b strings.Builder
	for i := s.Start; i < min(s.End, s.Start+most); i++ {
		t := v.Code[i]
		if t.Kind == tokens.Punct && t.Text != "." && v.At(i+1).Kind != tokens.String || t.Text == "function" || t.Text == "async" {
			break
		}
		if t.Kind == tokens.Word && v.At(i-1).Kind == tokens.Word && i > s.Start {
			b.WriteByte(' ')
		}
		b.WriteString(unquoter.Replace(t.Text[:min(len(t.Text), 100)]))
	}
	return b.String()
}

// addresses names a statement within the declarations around it, whatever the form of its export.
func (v *version) addresses(s *outline.Statement) []string {
	var names []string
	for at := s; at != nil; at = at.Parent.Owner {
		name := strings.TrimPrefix(strings.TrimPrefix(v.title(at), "module."), "exports.")
		if at == s || at.Role != outline.Control && name != "exports" {
			names = append(names, name)
		}
	}
	address := spell(strings.Join(names, "/"))
	if v.Is(s.Start, "export", "default") || v.Is(s.Start, "module", ".", "exports", "=") {
		return []string{address, "/" + outline.Default}
	}
	return []string{address}
}

var (
	constants = setOf(`true false null undefined NaN void True False None nil return Promise resolve async await new Map Set`)
	throws    = setOf(`throw raise panic`)
)

func (v *version) isStub(b *outline.Block) bool {
	if b.Kind == outline.Expression {
		return !v.Is(b.Start, "void") && v.isConstant(b.Start, b.End) || v.Is(b.Start, "void", "(") || v.At(b.Start+1).Text == "0" && v.Is(b.Start, "void")
	}
	for _, s := range b.Statements {
		first := v.At(s.Start).Text
		switch {
		case s.Role == outline.Inert, throws[first], first == "pass", first == "...",
			first == "void" && !slices.ContainsFunc(v.Code[s.Start:s.End], func(t tokens.Token) bool { return t.Text == "(" }),
			v.Is(s.Start, "_", "=") && s.End-s.Start == 3,
			first == "return" && v.isConstant(s.Start, s.End):
		default:
			return false
		}
	}
	return len(b.Statements) > 0 || b.Start == b.End
}

func (v *version) isConstant(start, end int) bool {
	for i := start; i < end && (!v.Is(i, "as") || v.startsOperand(i)); i++ {
		t := v.Code[i]
		isKey := v.Is(i+1, ":") && (v.Is(i-1, "{") || v.Is(i-1, ","))
		if t.Kind == tokens.Word && !constants[t.Text] && !isKey || t.Kind == tokens.Tag && t.Text == "{" {
			return false
		}
	}
	return true
}

// hasLogic tells whether a body did more than a stub with the given vocabulary does.
func (g *gutter) hasLogic(b *outline.Block, kept set) bool {
	v := g.before
	if b.Kind == outline.Expression && (g.reportedAt(b.Start)&(dropReported|dropLog) == dropReported || v.looksLikeType(b)) {
		return false
	}
	local := set{}
	for i := b.Start; i < b.End; i++ {
		t := v.Code[i]
		if v.Is(i-1, "const") || v.Is(i-1, "let") || v.Is(i-1, "var") || v.Is(i+1, ":=") || v.Language == tokens.Python && v.Is(i+1, "=") {
			local[t.Text] = true
		}
		switch {
		case g.needs[i] == dead || v.Is(i-1, "as"):
		case v.Is(i, "if"), v.Is(i, "?"), v.Is(i, "for"), v.Is(i, "while"), v.Is(i, "switch"):
			return g.reportedAt(i)&dropBranch == 0
		case t.Kind != tokens.Word || keywords[t.Text] || local[t.Text] || kept[spell(t.Text)]:
		case v.Is(i-1, ".") && builtin.MatchString(v.At(i-2).Text), builtin.MatchString(t.Text):
		default:
			return true
		}
	}
	return false
}

// returnedValue tells whether a body ended by returning something other than a rejected promise.
func (g *gutter) returnedValue(b *outline.Block) bool {
	if len(b.Statements) == 0 {
		return false
	}
	last := b.Statements[len(b.Statements)-1]
	return g.needs[last.Start] == live && g.before.Is(last.Start, "return") && last.End-last.Start > 2 && !g.before.Is(last.Start+1, "Promise", ".", "reject")
}

// builtin matches what a rule may ask to replace with a literal.
var builtin = regexp.MustCompile(`^(Array|Object|RegExp|BigInt|Number|String|Boolean|Promise|Math|parseInt|dict|list|tuple|str|int|fmt)$`)

// looksLikeType tells the result of a function type, as in "() => Result", from a body.
func (v *version) looksLikeType(b *outline.Block) bool {
	first := v.At(b.Start).Text
	return first != "" && 'A' <= first[0] && first[0] <= 'Z' && !v.Is(b.Start+1, "(") && !v.Is(b.Start+1, ".")
}

// disabled finds code that is still there but can no longer run.
func (g *gutter) disabled() string {
	if now := g.after.neverRun(); len(now) > len(g.before.neverRun()) {
		span := now[max(slices.IndexFunc(now, func(s outline.Span) bool {
			return g.after.changed[max(s.Start-1, 0)] || g.after.changed[min(s.Start, s.End-1)]
		}), 0)]
		return fmt.Sprintf("After the edit the code at line %d can never run; take out the early exit or constant condition and fix the code itself.",
			g.after.At(span.Start).Line)
	}
	shortCircuits := func(v *version, i int) bool {
		return (v.Is(i, "false", "&&") || v.Is(i, "true", "||") || v.Is(i, "false", "?") || v.Is(i, "true", "?")) &&
			(v.Is(i-1, "(") || v.Is(i-1, "return") || v.Is(i-1, "=") || v.Is(i-1, "=>") || v.Is(i-1, "{") || v.Is(i-1, ";"))
	}
	if i := g.introduced(shortCircuits); i >= 0 {
		return fmt.Sprintf("%s on line %d switches code off; take it out and fix the code itself.", g.after.cite(i, i+2), g.after.At(i).Line)
	}
	return ""
}
