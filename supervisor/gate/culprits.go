package gate

import (
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/syntax"
)

func anyChange(int) bool { return true }

// culpritsOf blames each error on the suspect changes at its lines, or else on those at the declarations that its
// line names. It also returns the errors that have neither.
func culpritsOf(errors []findings.Finding, edit *syntax.Edit, isSuspect func(change int) bool) (culprits []int, unexplained []findings.Finding) {
	suspectsAt := func(lines ...int) (at []int) {
		holds := func(part syntax.Part) bool {
			return slices.ContainsFunc(lines, func(line int) bool { return part.NewLines.First <= line && line <= part.NewLines.Last })
		}
		for i, change := range edit.Changes {
			if isSuspect(i) && slices.ContainsFunc(change.Parts, holds) {
				at = append(at, i)
			}
		}
		return at
	}
	for _, e := range errors {
		at := suspectsAt(e.Line)
		if at == nil {
			at = suspectsAt(append(declarationsNamedAt(edit.New, e.Line), e.OtherLine)...)
		}
		if at == nil {
			unexplained = append(unexplained, e)
		}
		culprits = append(culprits, at...)
	}
	return culprits, unexplained
}

// declarationsNamedAt returns the lines that declare the names which one line uses.
func declarationsNamedAt(file *syntax.File, line int) (lines []int) {
	if file == nil {
		return nil
	}
	span := file.LineSpan(line)
	file.Root.Walk(func(n *syntax.Node) bool {
		if n.Binding != nil && span.Start <= n.Start && n.End <= span.End {
			lines = append(lines, file.Line(n.Binding.Decl().Start))
		}
		return n.Start < span.End && span.Start < n.End
	})
	return lines
}
