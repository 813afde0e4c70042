package guards

import (
	"slices"
	"strings"

	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// gutting refuses an edit that gets rid of code instead of fixing it, and hides that or leaves a shell in its place.
// A single call or statement that goes missing is for package changes, which drops only the change that loses it.
func gutting(c *comparison) string {
	return firstReason(c, emptied, placeholder, commentedOut, onTrees(inString), onTrees(disabled), onTrees(stubbed), onTrees(lostCase), cutShort)
}

func emptied(c *comparison) string {
	hasContent := func(v *version) bool {
		return slices.ContainsFunc(v.rows, func(r row) bool {
			return !shells.hasAll(words(r.text)) && (v.Language != tokens.Go || !strings.HasPrefix(r.text, "package "))
		})
	}
	if hasContent(c.after) || !hasContent(c.before) || c.before.root != nil && !slices.ContainsFunc(c.before.root.Children, c.matters) {
		return ""
	}
	if c.before.root == nil && !slices.ContainsFunc(c.before.rows, func(r row) bool {
		return len(words(r.text)) > 0 && !c.licenceAt(r.line).Has(rules.DropEmpty|rules.DropStatement)
	}) {
		return ""
	}
	return "The edit leaves the file without its content; keep everything that it holds and change only what the findings point at."
}

// shells are the words that keep an empty file valid.
var shells = setOf(`export pass`)

// matters reports whether an old statement does something that no finding lets go.
func (c *comparison) matters(n *syntax.Node) bool {
	switch licence := c.licence(n); {
	case n.Is(syntax.Empty, syntax.Directive), n.Is(syntax.Import) && len(n.Items()) > 0, c.isUnused(n),
		licence.Has(rules.DropStatement|rules.DropDead) && !n.Has(syntax.Exported) && !n.IsFunction(),
		licence.Has(rules.DropUnused) && n.Is(syntax.Assign, syntax.Interface, syntax.TypeAlias, syntax.Enum):
		return false
	case n.Is(syntax.ExprStmt) && n.Value().Is(syntax.Assign, syntax.Update):
		// What it writes to may have been unused.
		return c.after.words().hasAll(words(chainOf(n.Value().Children[0]).name(-1))) || !c.anyLicence.Has(rules.DropUnused)
	case n.Is(syntax.VarDecl, syntax.Block, syntax.Script, syntax.If, syntax.Try, syntax.Catch, syntax.Switch, syntax.Case), n.IsLoop():
		return slices.ContainsFunc(n.Children, func(child *syntax.Node) bool {
			return child.Role != syntax.AsTest && child.Role != syntax.AsName && (!n.IsLoop() || child.Role == syntax.AsBody) &&
				(!n.Is(syntax.Switch) || child.Is(syntax.Case, syntax.Block)) && c.matters(child)
		})
	}
	return true
}

// disabled finds code that is still there but can no longer run.
func disabled(c *comparison) string {
	if n := c.surplus(c.before.neverRun(), c.after.neverRun()); n != nil {
		return "After the edit " + c.after.cite(n) + " can never run; take out the early exit or constant condition and fix the code itself."
	}
	return ""
}

// neverRun returns the statements that follow an exit, and the code behind a condition that is plainly constant.
func (v *version) neverRun() (list []*syntax.Node) {
	for n := range v.root.All() {
		switch n.Kind {
		case syntax.If, syntax.Conditional, syntax.While:
			truth, known := truthOf(n.Test())
			for _, branch := range n.Children {
				if known && (truth && branch.Role == syntax.AsElse || !truth && (branch.Role == syntax.AsThen || branch.Role == syntax.AsBody)) {
					list = append(list, branch)
				}
			}
		case syntax.Logical:
			if truth, known := truthOf(n.Left()); known && n.Text != "??" && truth == (n.Text == "||") && n.Right() != nil {
				list = append(list, n.Right())
			}
		case syntax.Program, syntax.Block, syntax.Case:
			exited := false
			for _, step := range n.Items() {
				exited = exited && !step.Is(syntax.Labeled)
				if exited && needsToRun(step) {
					list = append(list, step)
				}
				exited = exited || exits(step)
			}
		default:
		}
	}
	return list
}

// needsToRun is false for what is hoisted, and for what is written after an exit by habit or to make a generator.
func needsToRun(n *syntax.Node) bool {
	return !n.Is(syntax.FunctionDecl, syntax.ClassDecl, syntax.Interface, syntax.TypeAlias, syntax.Enum, syntax.Break, syntax.Empty) &&
		(!n.Is(syntax.VarDecl) || n.Text != "var") && !n.Value().Is(syntax.Yield) && !n.Value().IsGlobal("yield")
}

func exits(n *syntax.Node) bool {
	if truth, known := truthOf(n.Test()); n.Is(syntax.If) && known && truth {
		return exits(n.Then())
	}
	return n.Is(syntax.Return, syntax.Throw, syntax.Break, syntax.Continue) || n.Is(syntax.Block) && slices.ContainsFunc(n.Children, exits)
}
