package probe

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// form is how a probe P is put at a node.
type form uint8

const (
	beforeStatement  form = iota // P; f();
	atEnd                        // { f(); P; }, of a list of statements
	aroundStatement              // if (a) { P; f(); }
	missingElse                  // if (a) f(); else { P; }
	aroundExpression             // a && (P, b)
	pastOptional                 // a?.[(P, "b")]
	inInstance                   // class A { #p = P; }
)

// siteOf returns the site that is reached just when a node runs, or none if no probe can stand there.
// A function runs when it is called.
func siteOf(n *syntax.Node) site {
	for from := syntax.NoRole; n != nil; n, from = n.Parent, n.Role {
		switch parent := n.Parent; {
		case n.IsFunction(), n.Is(syntax.Catch, syntax.StaticBlock):
			return siteOf(n.Body())
		case n.Is(syntax.Block, syntax.Case):
			return siteAt(n, n.Start)
		case n.Is(syntax.Field) && !n.Has(syntax.Static):
			return site{node: parent, form: inInstance}
		case n.Has(syntax.Chained) && from != syntax.AsObject && from != syntax.AsCallee:
			return optionalSite(n)
		case n.Role == syntax.AsLeft && parent.Is(syntax.ForIn, syntax.ForOf):
			return siteOf(parent.Body())
		case n.IsStatement() && holdsStatements(parent):
			return siteAt(parent, n.Start)
		case n.IsStatement() && parent.Is(syntax.If, syntax.While, syntax.DoWhile, syntax.For, syntax.ForIn, syntax.ForOf, syntax.With) && n.Role != syntax.AsInit:
			return site{node: n, form: aroundStatement}
		case mayBeSkipped(n):
			return site{node: n, form: aroundExpression}
		}
	}
	return site{}
}

func holdsStatements(n *syntax.Node) bool {
	return n.Is(syntax.Script, syntax.Block, syntax.Case) || n.Is(syntax.Program) && !n.Child(syntax.AsItem).Is(syntax.Script)
}

// mayBeSkipped reports whether an expression's parent can run without it.
func mayBeSkipped(n *syntax.Node) bool {
	switch parent := n.Parent; n.Role {
	case syntax.AsThen, syntax.AsElse, syntax.AsStep:
		return true
	case syntax.AsRight:
		return parent.Is(syntax.Logical) || parent.Is(syntax.Assign) && (parent.Text == "&&=" || parent.Text == "||=" || parent.Text == "??=")
	case syntax.AsBody:
		return parent.Is(syntax.Arrow)
	case syntax.AsInit:
		return parent.Is(syntax.Param, syntax.PatternElement)
	case syntax.AsTest:
		return parent.Is(syntax.DoWhile)
	default:
		return false
	}
}

// siteAt returns the site at an offset in a list of statements. A directive counts only while nothing stands before it.
func siteAt(list *syntax.Node, at int) site {
	for _, statement := range list.Items() {
		if statement.Start >= at && !statement.Is(syntax.Directive) {
			return site{node: statement, form: beforeStatement}
		}
	}
	if list.Is(syntax.Program, syntax.Script) && len(list.Items()) == 0 {
		return site{}
	}
	return site{node: list, form: atEnd}
}

// optionalSite returns the site after the last ?. that can skip a link of a chain.
func optionalSite(link *syntax.Node) site {
	for link != nil && !link.Has(syntax.Optional) {
		link = link.Children[0]
	}
	if link.Is(syntax.Member) && strings.HasPrefix(link.Key().Text, "#") {
		return site{}
	}
	return site{node: link, form: pastOptional}
}

// gapSite returns the site of the gap that a node of the old text has left, at an offset in parent.
func gapSite(gone, parent *syntax.Node, at int) site {
	switch {
	case gone.Is(syntax.Case, syntax.Catch): // nothing shows that it would have been taken
		return site{}
	case gone.Role == syntax.AsElse && parent.Is(syntax.If) && parent.Else() == nil:
		return site{node: parent, form: missingElse}
	case parent.Is(syntax.Class, syntax.ClassDecl) && gone.Role == syntax.AsItem && !gone.Has(syntax.Static):
		return site{node: parent, form: inInstance}
	case gone.IsStatement() && gone.Role == syntax.AsItem:
		return statementGap(parent, at)
	case holdsStatements(parent):
		return site{}
	}
	return siteOf(parent)
}

func statementGap(parent *syntax.Node, at int) site {
	if parent.Is(syntax.Switch) { // a case ends with its last statement
		for _, each := range parent.Items() {
			if each.Start < at {
				parent = each
			}
		}
	}
	if !holdsStatements(parent) {
		return site{}
	}
	return siteAt(parent, at)
}
