package prompt

import (
	"fmt"
	"strings"
)

// Line is a line of the file as the prompt shows it, or a comment of several lines that is folded into one.
type Line struct {
	First, Last int // from 1
	Text        string
}

// What stands for text that is left out.
const (
	Folded   = "/** … */"
	CutShort = "…[cut short]"
)

// writeSource numbers each line, which also keeps the text from passing for part of the prompt.
func writeSource(b *strings.Builder, lines []Line, count int) {
	covered := 0
	for _, line := range lines {
		covered += line.Last - line.First + 1
	}
	if covered == count {
		b.WriteString("The whole file:\n")
	} else {
		fmt.Fprintf(b, "Parts of its %d lines:\n", count)
	}
	next := 1
	for _, line := range lines {
		if line.First > next {
			b.WriteString("…\n")
		}
		next = line.Last + 1
		if line.Last > line.First {
			fmt.Fprintf(b, "%d-", line.First)
		}
		fmt.Fprintf(b, "%d\t%s\n", line.Last, line.Text)
	}
}
