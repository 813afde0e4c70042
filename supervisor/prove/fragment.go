package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// The bounds on the paths of one fragment: for a first try, and at most.
const (
	fewPaths  = 48
	manyPaths = 3000
)

// piece is one side of a fragment.
type piece struct {
	in    *version
	place *node   // a node at which it stands
	code  []*node // what it consists of
	span  syntax.Span
	// ordered says that code above it in the text cannot run after it, loops aside. That holds for statements.
	ordered bool
	run     func(*machine) completion
}

// fragment is a pair of pieces under proof.
type fragment struct {
	*prover
	pieces [2]piece
	terms  termTable // of the path that is being run

	twins map[*node]*shape // nil while shared code is run like any other
	walks bool             // loops over standard arrays and collections are run as walks
	// throws says that each event is also tried as one that throws. It is only needed once a try is met.
	throws     bool
	invariants map[[2]*node][][2]*variable // for a pair of loops, the variables that are taken to be equal
	places     map[*node]*node             // see matchPlaces
	closures   [][2]*node                  // the functions that are taken to be the same
}

// failure is how a run gives up, as a panic.
type failure struct {
	reason string
	// definite says that the two sides were seen to diverge, so that another way of running them will not help.
	definite bool
}

const tooMuch = "the change is too large to prove"

// expressions proves two expressions the same. It returns the differences in the functions that they make, and the
// reason if there is no proof.
func (p *prover) expressions(a, b *node) ([]Difference, string) {
	use := max(useOf(a), useOf(b))
	of := func(in *version, n *node) piece {
		return piece{in: in, place: n, code: []*node{n}, span: n.Span, run: func(m *machine) completion {
			value := m.eval(n)
			switch use {
			case discarded:
				value = nil
			case tested:
				value = m.test(value, isTruthy)
			case kept:
			}
			return completion{value: value}
		}}
	}
	return p.prove(of(p.old, a), of(p.now, b))
}

// use is how much of an expression's value counts.
type use int

const (
	discarded use = iota
	tested
	kept
)

func useOf(n *node) use {
	n = n.Wrapped()
	switch parent := n.Parent; {
	case parent.Kind == syntax.ExprStmt, parent.Kind == syntax.For && n.Role != syntax.AsTest:
		return discarded
	case n.Role == syntax.AsTest && parent.Kind != syntax.Case, parent.Kind == syntax.Unary && parent.Text == "!":
		return tested
	case parent.Kind == syntax.Logical && parent.Text != "??":
		return max(tested, useOf(parent))
	}
	return kept
}

// statements is as expressions, for two runs of statements.
func (p *prover) statements(a, b run) ([]Difference, string) {
	if p.old.Page && a.holder.Kind == syntax.Script {
		return nil, "a top-level statement of a page changed, which its compiler may treat specially"
	}
	of := func(in *version, r run) piece {
		return piece{in: in, place: r.holder, code: r.statements(), span: r.span(), ordered: true, run: func(m *machine) completion {
			end := m.list(r.statements())
			if end.kind == normal && r.to == len(r.all) {
				return m.fallOff(r.holder)
			}
			return end
		}}
	}
	return p.prove(of(p.old, a), of(p.now, b))
}

// calls is as expressions, for two whole functions with their parameters.
func (p *prover) calls(a, b *node) ([]Difference, string) {
	for in, fn := range map[*version]*node{p.old: a, p.now: b} {
		// A generator binds its parameters when it is called, and runs its body later.
		if fn.Has(syntax.Generator) || in.usesOwn(fn).arguments || decorated(fn) ||
			slices.ContainsFunc(fn.Params(), func(param *node) bool { return param.Has(propertyModifiers | syntax.Rest) }) {
			return nil, notTheSame
		}
	}
	of := func(in *version, fn *node) piece {
		return piece{in: in, place: fn.Body(), code: append(slices.Clone(fn.ValueParams()), fn.Body()), span: fn.Span, run: func(m *machine) completion {
			args := make([]*term, len(fn.ValueParams()))
			for i := range args {
				args[i] = m.term(form{op: "argument", number: i}, anything)
				if old := a.ValueParams(); i < len(old) {
					args[i].declared = p.old.declaredParam(old[i], true)
				}
			}
			return completion{kind: returns, value: m.invoke(fn, args)}
		}}
	}
	return p.prove(of(p.old, a), of(p.now, b))
}

// prove tries the cheap way first: running everything. Then it leaves shared code uninterpreted, which has fewer paths
// and lets a closure use other variables of equal value, but knows less.
func (p *prover) prove(old, now piece) ([]Difference, string) {
	f := &fragment{prover: p, pieces: [2]piece{old, now}}
	f.walks = f.changesLoops()
	inner, first := f.explore(fewPaths)
	if first == nil && inner == nil {
		return nil, ""
	}
	if first != nil && (first.definite || p.steps < 0) {
		return nil, first.reason
	}
	f.twins = f.findTwins()
	if len(f.twins) > 0 {
		if second, failed := f.explore(manyPaths); failed == nil && (first != nil || len(second) < len(inner)) {
			return second, ""
		}
	}
	f.twins = nil
	if first != nil && first.reason == tooMuch {
		inner, first = f.explore(manyPaths)
	}
	if first != nil {
		return nil, first.reason
	}
	return inner, ""
}

// explore runs every path, depth first.
func (f *fragment) explore(limit int) ([]Difference, *failure) {
	f.throws, f.closures = false, nil
	f.invariants, f.places = map[[2]*node][][2]*variable{}, map[*node]*node{}
	var answers []bool
	for count := 0; ; count++ {
		if count == limit {
			return nil, &failure{reason: tooMuch}
		}
		threw := f.throws
		f.terms.reset()
		path := &path{fragment: f, answers: answers}
		failed := attempt(path.check)
		if f.throws != threw {
			answers = nil
			continue
		}
		if failed != nil {
			return nil, failed
		}
		// The next path gives the other answer to the last question that has one left.
		for answers = path.answers; len(answers) > 0 && answers[len(answers)-1]; {
			answers = answers[:len(answers)-1]
		}
		if len(answers) == 0 {
			break
		}
		answers[len(answers)-1] = true
	}
	var inner []Difference
	for _, pair := range f.closures {
		inner = append(inner, f.function(pair[0], pair[1])...)
	}
	return inner, nil
}
