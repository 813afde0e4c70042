package syntax

import (
	"strings"

	"lintburn/supervisor/tokens"
)

// A pythonLine is a logical line: a statement, or the head of a block.
type pythonLine struct {
	code   []tokens.Token
	indent int
}

// pythonUnits returns the top-level statements, with the members of classes, or nil if the text is not well formed.
func pythonUnits(text string) []*unit {
	f := tokens.Scan("x.py", []byte(text))
	if f.Malformed != nil {
		return nil
	}
	var lines []pythonLine
	for _, line := range f.LogicalLines() {
		lines = append(lines, pythonLine{f.Code[line.Start:line.End], line.Indent})
	}
	units := tileFile(pythonStatements(text, lines))
	if len(units) > 0 && strings.HasPrefix(text, bom) {
		units[0].Start = len(bom)
		units = append([]*unit{{Span: Span{0, units[0].Start}, text: text}}, units...)
	}
	return units
}

func pythonStatements(text string, lines []pythonLine) (units []*unit) {
	for len(lines) > 0 {
		head := 0
		for head+1 < len(lines) && lines[head].code[0].Text == "@" {
			head++
		}
		end := head + 1
		for end < len(lines) && (lines[end].indent > lines[0].indent || followsOn(lines[end].code[0].Text)) {
			end++
		}
		last := lines[end-1].code
		u := &unit{text: text, code: Span{lines[0].code[0].Offset, last[len(last)-1].End()}}
		u.names = pythonNames(lines[head].code)
		u.key, u.declares = strings.Join(u.names, " "), len(u.names) > 0
		switch first := lines[head].code; first[0].Text {
		case "class":
			headEnd := first[len(first)-1].End()
			u.inner = tile(pythonStatements(text, lines[head+1:end]), headEnd+strings.IndexByte(text[headEnd:], '\n')+1)
		case "if", "try": // imports under TYPE_CHECKING, or with a fallback
			for _, line := range lines[head+1 : end] {
				u.names = append(u.names, pythonNames(line.code)...)
			}
		}
		units, lines = append(units, u), lines[end:]
	}
	return units
}

func followsOn(word string) bool {
	return word == "elif" || word == "else" || word == "except" || word == "finally"
}

// pythonNames returns the names that a line defines, imports or assigns.
func pythonNames(code []tokens.Token) (names []string) {
	if code[0].Text == "async" {
		code = code[1:]
	}
	switch {
	case len(code) < 2:
	case code[0].Text == "def", code[0].Text == "class", code[0].Text == "type" && code[1].Kind == tokens.Word:
		return []string{code[1].Text}
	case code[0].Text == "import", code[0].Text == "from":
		imports := false
		for i, t := range code {
			switch {
			case !imports || t.Kind != tokens.Word || t.Text == "as" || code[i-1].Text == ".":
				imports = imports || t.Text == "import"
			case code[i-1].Text == "as" && len(names) > 0:
				names[len(names)-1] = t.Text
			default:
				names = append(names, t.Text)
			}
		}
	case code[0].Kind == tokens.Word && (code[1].Text == "=" || code[1].Text == ":" && len(code) > 2):
		return []string{code[0].Text}
	}
	return names
}
