package syntax

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/diff"
)

// text adds the atoms for a file that is not JavaScript or TypeScript.
func (s *splitter) text(path string) {
	var outline func(text string) []*unit
	switch extension(path) {
	case ".go":
		outline = goUnits
	case ".py", ".pyi", ".pyw":
		outline = pythonUnits
	default:
		start := 0
		if strings.HasPrefix(s.before, bom) && strings.HasPrefix(s.after, bom) {
			start = len(bom)
		}
		s.lines(Span{start, len(s.before)}, Span{start, len(s.after)})
		return
	}
	if from, to := outline(s.before), outline(s.after); len(from) > 0 && len(to) > 0 {
		joinSeams(s.list(from, to, nil))
	} else {
		s.addText(Span{0, len(s.before)}, Span{0, len(s.after)})
	}
}

// innerList descends into a class or a group of imports, if it opens and closes alike and an entry stays in it.
func (s *splitter) innerList(from, to *unit) bool {
	a, b := from.inner, to.inner
	indent := func(u *unit) string {
		return u.text[strings.LastIndexByte(u.text[:u.code.Start], '\n')+1 : u.code.Start]
	}
	if s.before[from.Start:a[0].Start] != s.after[to.Start:b[0].Start] || indent(a[0]) != indent(b[0]) ||
		s.before[a[len(a)-1].End:from.End] != s.after[b[len(b)-1].End:to.End] ||
		!slices.ContainsFunc(align(a, b), func(m match) bool { return m.from != nil && m.to != nil }) {
		return false
	}
	joinSeams(s.list(a, b, nil))
	return true
}

var bracket = lazyRegexp(`</?[A-Za-z][\w.:-]*|<!--|-->|/\*|\*/|[(){}\[\]]`)

// lines adds an atom for each hunk of lines. A hunk that closes a bracket or a tag goes with the one that opens it.
func (s *splitter) lines(from, to Span) {
	oldLines, newLines := slices.Collect(strings.Lines(from.of(s.before))), slices.Collect(strings.Lines(to.of(s.after)))
	oldAt, newAt := offsets(oldLines, from.Start), offsets(newLines, to.Start)
	open := map[string][]*atom{}
	for _, h := range diff.Hunks(oldLines, newLines) {
		s.addText(Span{oldAt[h.Old], oldAt[h.OldEnd]}, Span{newAt[h.New], newAt[h.NewEnd]})
		a := s.atoms[len(s.atoms)-1]
		surplus := map[string]int{}
		countBrackets(surplus, a.to.of(s.after), 1)
		countBrackets(surplus, a.from.of(s.before), -1)
		for name, count := range surplus {
			mine, theirs := "+"+name, "-"+name
			if count < 0 {
				mine, theirs, count = theirs, mine, -count
			}
			for ; count > 0; count-- {
				if waiting := open[theirs]; len(waiting) > 0 {
					join(a, waiting[len(waiting)-1])
					open[theirs] = waiting[:len(waiting)-1]
				} else {
					open[mine] = append(open[mine], a)
				}
			}
		}
	}
}

var openerOf = map[string]string{")": "(", "}": "{", "]": "[", "-->": "<!--", "*/": "/*"}

func countBrackets(counts map[string]int, text string, sign int) {
	for _, found := range bracket().FindAllString(text, -1) {
		if name, closes := strings.CutPrefix(found, "</"); closes {
			counts["<"+name] -= sign
		} else if opener := openerOf[found]; opener != "" {
			counts[opener] -= sign
		} else {
			counts[found] += sign
		}
	}
}

func offsets(lines []string, start int) []int {
	all := []int{start}
	for i, line := range lines {
		all = append(all, all[i]+len(line))
	}
	return all
}

// tile widens units from their code to whole lines, from an offset on, so that each has the comments above it.
func tile(units []*unit, at int) []*unit {
	for i, u := range units {
		limit := len(u.text)
		if i+1 < len(units) {
			limit = units[i+1].code.Start
		}
		u.Span = Span{at, limit}
		if end := strings.IndexByte(u.text[u.code.End:limit], '\n'); end >= 0 {
			u.End = u.code.End + end + 1
		}
		at = u.End
	}
	return units
}

// tileFile is tile for the top level, where the last unit takes the rest of the file.
func tileFile(units []*unit) []*unit {
	if len(units) > 0 {
		last := tile(units, 0)[len(units)-1]
		last.End = len(last.text)
	}
	return units
}

var majorVersion = lazyRegexp(`[/.]v\d+$`)

// goUnits returns the package clause and the declarations, or nil if the text does not parse.
func goUnits(text string) []*unit {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	of := func(start, end token.Pos, names ...string) *unit {
		code := Span{int(start - file.FileStart), int(end - file.FileStart)}
		return &unit{text: text, code: code, names: names, key: strings.Join(names, " "), declares: len(names) > 0}
	}
	units := []*unit{of(file.Package, file.Name.End())}
	units[0].key = "package"
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			u := of(decl.Pos(), decl.End(), decl.Name.Name)
			if decl.Recv != nil && len(decl.Recv.List) > 0 {
				u.key += " " + of(decl.Recv.List[0].Type.Pos(), decl.Recv.List[0].Type.End()).code.of(text)
			}
			units = append(units, u)
		case *ast.GenDecl:
			var names []string
			var inner []*unit
			for _, spec := range decl.Specs {
				inner = append(inner, of(spec.Pos(), spec.End(), goNames(spec)...))
				names = append(names, goNames(spec)...)
			}
			u := of(decl.Pos(), decl.End(), names...)
			if decl.Tok == token.IMPORT {
				u.key = "import"
				if open := int(decl.Lparen - file.FileStart); decl.Lparen.IsValid() && len(inner) > 0 && strings.Contains(text[inner[len(inner)-1].code.End:u.code.End], "\n") {
					u.inner = tile(inner, open+1+max(strings.IndexByte(text[open:inner[0].code.Start], '\n'), 0))
				}
			}
			units = append(units, u)
		}
	}
	return tileFile(units)
}

func goNames(spec ast.Spec) (names []string) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		if spec.Name != nil {
			names = []string{spec.Name.Name}
		} else {
			from, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			names = []string{strings.TrimPrefix(path.Base(majorVersion().ReplaceAllString(from, "")), "go-")}
		}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	case *ast.TypeSpec:
		names = []string{spec.Name.Name}
		if record, ok := spec.Type.(*ast.StructType); ok {
			for _, field := range record.Fields.List {
				for _, name := range field.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}
