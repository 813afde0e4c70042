package prove

import (
	"fmt"
	"strings"

	"lintburn/supervisor/syntax"
)

// uncompiled reports the changes that keep behaviour, and might yet fail the project's type check.
//
//	{ [key: string]: T }  →  Record<string, T>    an error if T refers back to it
//	xs[xs.length - 1]  →  xs.at(-1)               an error under an older lib, and may be undefined
func (p *prover) uncompiled() []Difference {
	if !p.facts.NoCompiler || !p.old.TypeScript {
		return nil
	}
	const reason = "only the compiler could tell whether this still passes the type check"
	old, named := p.old.forCompiler()
	now, naming := p.now.forCompiler()
	gone, come := unmatched(textsOf(old), textsOf(now))
	var differences []Difference
	for _, i := range gone {
		differences = append(differences, p.removed(old[i].at.Span, reason))
	}
	for _, i := range come {
		differences = append(differences, p.added(now[i].at.Span, reason))
	}
	count := map[string]int{}
	for _, each := range named {
		count[each.text]++
	}
	for _, each := range naming {
		if count[each.text] == 0 {
			differences = append(differences, p.added(each.at.Span, reason))
		}
	}
	return differences
}

// forCompiler returns all that is written for the compiler, in order, and what the code needs its lib or target to have.
func (v *version) forCompiler() (written, needs []typeFact) {
	r := &typeReader{seen: map[*syntax.Binding]bool{}}
	v.Root.Walk(func(n *node) bool {
		switch {
		case n.Has(syntax.InType):
			written = append(written, typeFact{fmt.Sprint(n.Parent.Kind == syntax.As, r.typeText(n)), n})
			return false
		case n.Kind == syntax.NonNull, n.Has(typeFlags&^(syntax.Rest|syntax.Static)) && !n.Has(syntax.Chained):
			written = append(written, typeFact{fmt.Sprint(n.Kind, n.Flags&typeFlags), n})
		case n.Kind == syntax.Identifier && n.Binding == nil && n.Text != "undefined":
			needs = append(needs, typeFact{n.Text, n})
		case n.Kind == syntax.Member:
			needs = append(needs, typeFact{"." + n.Key().Text, n})
		case n.Kind == syntax.Regex:
			_, flags := splitRegex(n)
			needs = append(needs, typeFact{"/" + flags, n})
		case n.Kind == syntax.BigInt, n.Kind == syntax.Spread:
			needs = append(needs, typeFact{n.Kind.String(), n})
		case n.Role == syntax.AsSource:
			needs = append(needs, typeFact{"from " + n.Text, n})
		}
		return true
	})
	for _, c := range v.Comments {
		for _, pragma := range []string{"@ts-ignore", "@ts-expect-error"} {
			if strings.Contains(c.Text, pragma) {
				written = append(written, typeFact{pragma, &node{Span: c.Span}})
			}
		}
	}
	return written, needs
}
