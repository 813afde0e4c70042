package rewrite

import (
	"slices"
	"sort"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// orderDeclarations puts declarations before their uses: those that are reported as used too early, and the functions
// that are to become constants.
//
//	const a = () => b(); const b = () => 1  →  b, then a    wrong if both run code, as `a = open(); b = read()` do
func (p *pass) orderDeclarations() {
	var lists []*node
	constants := map[*node][]*node{} // the functions that are to become constants, by their list
	want := func(list *node) {
		if _, seen := constants[list]; !seen && list.Is(syntax.Program, syntax.Script, syntax.Block) {
			lists, constants[list] = append(lists, list), nil
		}
	}
	for _, at := range p.sites[useBeforeDefine] {
		if at.node.Is(syntax.Identifier) && at.node.Binding != nil {
			if statement := at.node.Binding.Decl().Enclosing((*node).IsStatement); inList(statement) {
				want(statement.Parent)
			}
		}
	}
	for _, at := range p.sites[funcStyle] {
		fn := at.closest(syntax.FunctionDecl)
		if _, ok := p.offer(funcStyle, functionStyle(p, at)); ok && fn != nil {
			want(fn.Parent)
			constants[fn.Parent] = append(constants[fn.Parent], fn)
		}
	}
	for _, list := range lists {
		p.orderList(list, constants[list])
	}
}

func (p *pass) orderList(list *node, functions []*node) {
	blocks, movable := p.blocksOf(list)
	var g *graph
	var order []int
	// A function that has to stay a declaration should not move for nothing, so the order is made again without it.
	for range 2 {
		g = p.graphOf(blocks, functions)
		order = g.order(movable)
		early := g.runEarly(order)
		count := len(functions)
		functions = slices.DeleteFunc(functions, func(fn *node) bool {
			p.staysHoisted[fn] = early[blockAt(blocks, fn.Start)]
			return p.staysHoisted[fn]
		})
		if len(functions) == count {
			break
		}
	}
	if slices.IsSorted(order) {
		return
	}
	p.draft.reorder(p.shuffleOf(blocks, p.withHeadings(blocks, order, g.moved)))
	var last block // that has stayed
	for _, i := range order {
		each := blocks[i]
		if !g.moved[i] {
			last = each
			continue
		}
		fix := fixID{useBeforeDefine, each.Start}
		for _, statement := range each.statements {
			p.marks = append(p.marks, mark{headOf(statement), fix})
		}
		p.ways = append(p.ways, mark{span{Start: min(last.End, each.Start), End: max(last.End, each.End)}, fix})
	}
}

// headOf returns a declaration up to its name. What differs further in is not the fault of a move.
func headOf(statement *node) span {
	head := span{Start: statement.Start, End: statement.Start + 1}
	for _, b := range declaredBy(statement) {
		if statement.Contains(b.Decl().Span) {
			head.End = b.Decl().End
		}
	}
	return head
}

// graphOf finds out which blocks use which.
func (p *pass) graphOf(blocks []block, functions []*node) *graph {
	g := newGraph(len(blocks))
	constant := map[*syntax.Binding]bool{}
	for _, fn := range functions {
		constant[fn.Name().Binding] = true
	}
	reported := func(ref *node) bool { return p.isReportedIn(useBeforeDefine, ref.Span) }
	var typeUses [][2]int
	typesCount := false // by default the rule lets a type be named early
	seen := map[*syntax.Binding]bool{}
	for i, each := range blocks {
		g.pinned[i] = p.held(fixID{useBeforeDefine, each.Start})
		for _, statement := range each.statements {
			if !floats(statement) {
				g.onlyRises[i], g.acts[i] = true, g.acts[i] || !statement.Is(syntax.VarDecl, syntax.ClassDecl) || !p.movable(statement)
			}
			for _, b := range declaredBy(statement) {
				if seen[b] || !statement.Contains(b.Decl().Span) {
					continue
				}
				seen[b], g.constant[i] = true, g.constant[i] || constant[b]
				g.entered[i] = g.entered[i] || p.usedOnCycle(b)
				p.keepNamesakesInOrder(g, blocks, b)
				for _, ref := range b.Refs {
					user := blockAt(blocks, ref.Start)
					switch {
					case user < 0 || user == i:
					case !ref.Has(syntax.InType):
						g.use(user, i, reported(ref) || constant[b])
					case reported(ref) || user > i:
						typeUses, typesCount = append(typeUses, [2]int{user, i}), typesCount || reported(ref)
					}
				}
			}
		}
	}
	if typesCount {
		for _, use := range typeUses {
			g.follow(use[0], use[1])
		}
	}
	return g
}

// usedOnCycle reports whether a module on an import cycle may use b before this file has run.
func (p *pass) usedOnCycle(b *syntax.Binding) bool {
	return b.Exported && b.Keyword == "function" && b.Scope.Parent == nil && !p.facts.Acyclic && (p.facts.Idle == nil || !p.facts.Idle(b.Name))
}

// floats reports whether a statement can stand anywhere before its first use: it declares functions or types, or lists exports.
func floats(statement *node) bool {
	switch statement.Kind {
	case syntax.FunctionDecl, syntax.Empty:
		return true
	case syntax.Export:
		return statement.Source() == nil
	case syntax.VarDecl:
		return statement.Has(syntax.Declare) || !slices.ContainsFunc(statement.Items(), func(each *node) bool { return !each.Init().Unwrap().IsFunction() })
	default:
		return statement.HoldsOnlyTypes() || statement.Has(syntax.Declare)
	}
}

// keepNamesakesInOrder adds the needs without which a move would bring in a finding about b's name.
func (p *pass) keepNamesakesInOrder(g *graph, blocks []block, b *syntax.Binding) {
	i := blockAt(blocks, b.Decl().Start)
	// Declarations of one name keep their order, as no-redeclare reports the later.
	for n, name := range b.Decls[1:] {
		if later, earlier := blockAt(blocks, name.Start), blockAt(blocks, b.Decls[n].Start); earlier >= 0 && later > earlier {
			g.follow(later, earlier)
		}
	}
	// By default no-shadow lets a name be hidden before its declaration, unless that is a function's.
	for _, namesake := range p.namesakes(b) {
		if other := blockAt(blocks, namesake.Start); other >= 0 && other < i && b.Keyword != "function" {
			g.follow(i, other)
		}
	}
}

// namesakes returns the names in b's scope that declare, further in, something that hides b.
func (p *pass) namesakes(b *syntax.Binding) []*node {
	all, scope := p.names()[b.Name], b.Scope.Node
	first := sort.Search(len(all), func(i int) bool { return all[i].Start >= scope.Start })
	end := sort.Search(len(all), func(i int) bool { return all[i].Start >= scope.End })
	return lists.Filter(all[first:end], func(name *node) bool { return name.Binding != b })
}
