package output

import "lintburn/supervisor/findings"

// Finding is a finding on one line that an editor can jump to, laid out as Finding.String is:
//
//	src/a.ts:3:7  no-empty  Empty block statement.
//
// Colors(false) gives plain text.
func Finding(f findings.Finding, c Colors) string { return findingLine(f, "", c) }

// FindingWithSeverity is Finding with the severity after the position.
func FindingWithSeverity(f findings.Finding, c Colors) string {
	severity := string(f.Severity)
	switch f.Severity {
	case findings.Error:
		severity = c.Red(severity)
	case findings.Warning:
		severity = c.Yellow(severity)
	case findings.Info:
	}
	return findingLine(f, severity+"  ", c)
}

func findingLine(f findings.Finding, severity string, c Colors) string {
	return Line(f.Position()) + "  " + severity + c.Dim(Line(f.Rule)) + "  " + Line(f.MessageLine())
}

// Findings returns a line for each of the first findings, and then one that counts the rest.
func Findings(list []findings.Finding, limit int, c Colors) []string {
	var lines []string
	for _, f := range list[:min(len(list), limit)] {
		lines = append(lines, Finding(f, c))
	}
	if len(list) > limit {
		lines = append(lines, c.Dim(More(len(list)-limit)))
	}
	return lines
}

// More ends a list that leaves n entries out.
func More(n int) string { return "… and " + Number(n) + " more" }
