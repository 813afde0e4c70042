package outline

import (
	"regexp"
	"strings"

	"lintburn/supervisor/tokens"
)

// module collects the exports of JavaScript and TypeScript.
type module struct {
	script
	declared map[string][]*Statement
	list     []Export
}

func scriptExports(p script, root *Block) []Export {
	m := &module{script: p, declared: map[string][]*Statement{}}
	for _, s := range root.Statements {
		if s.Role == Declaration {
			m.declared[s.Name] = append(m.declared[s.Name], s)
		}
	}
	for _, s := range root.Statements {
		for i := s.Start; i <= m.head(s.Start, s.End); i = Next(m.File, i) {
			if m.Is(i, "export") {
				m.export(s, i+1)
				break
			}
			if m.Is(i, "declare", "global") || m.Is(i, "declare", "module") {
				m.add(Export{Name: "declare " + moduleSuffix.ReplaceAllString(strings.Trim(m.At(i+2).Text, `"'{`), ""), Definers: []*Statement{s}}, i)
			}
		}
	}
	for s := range root.All() {
		for i := range s.Own() {
			if m.Is(i, "exports") && s.Role != Member {
				m.commonJS(s, i)
			}
		}
	}
	return m.list
}

func (m *module) add(e Export, at int) {
	e.Line = m.At(at).Line
	m.list = append(m.list, e)
}

var moduleSuffix = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?$|^node:`)

// export reads the statement whose "export" stands just before i.
func (m *module) export(s *Statement, i int) {
	onlyTypes := m.Is(i, "type", "{") || m.Is(i, "type", "*")
	if onlyTypes {
		i++
	}
	switch {
	case m.Is(i, "*", "as"):
		m.add(Export{Name: m.name(i + 2)}, i)
	case m.Is(i, "*"):
		m.add(Export{Name: "* from " + moduleSuffix.ReplaceAllString(m.name(i+2), "")}, i)
	case m.Is(i, "{"):
		foreign := m.Is(Next(m.File, i), "from")
		for j, first := i+1, i+1; j <= m.At(i).Pair; j++ {
			if !m.Is(j, ",") && j < m.At(i).Pair {
				continue
			}
			if j > first {
				e := Export{Name: m.name(j - 1), Type: onlyTypes || m.Is(first, "type") && (j-first)%2 == 0}
				if !foreign {
					e.Definers = m.declared[m.At(first).Text]
				}
				m.add(e, j-1)
			}
			first = j + 1
		}
	case m.Is(i, "default"), m.Is(i, "="):
		m.add(Export{Name: Default, Definers: m.definers(s, i+1), CommonJS: m.Is(i, "=")}, i)
	case m.Is(i, "as", "namespace"):
		m.add(Export{Name: "as namespace " + m.name(i+2)}, i)
	case m.Is(i, "import"):
		m.add(Export{Name: m.name(i + 1)}, i)
	case s.Role == Declaration:
		head := m.head(s.Start, s.End)
		isType := m.Is(head, "type") || m.Is(head, "interface")
		if isVariable(m.At(head)) && !isType {
			m.variables(s, head+1)
		} else {
			m.add(Export{Name: s.Name, Definers: []*Statement{s}, Type: isType, Value: m.Is(head, "function") || m.Is(head, "class")}, i)
		}
	}
}

func (m *module) name(i int) string { return strings.Trim(m.At(i).Text, "\"'`") }

// definers returns the declarations behind a value that is only a name, else the statement itself.
func (m *module) definers(s *Statement, value int) []*Statement {
	if list := m.declared[m.At(value).Text]; list != nil && (value+1 >= s.End || m.Is(value+1, ";")) {
		return list
	}
	return []*Statement{s}
}

// variables reads a list of declarators, the first of which starts at i.
func (m *module) variables(s *Statement, i int) {
	angles := 0
	for first := true; i < s.End; i = Next(m.File, i) {
		switch {
		case first:
			m.pattern(s, i, 0)
		case m.Is(i, "<") && m.closesAngle(i):
			angles++
		case m.Is(i, ">") && angles > 0:
			angles--
		}
		first = m.Is(i, ",") && angles == 0
	}
}

// pattern exports the names that a name or a destructuring pattern binds.
func (m *module) pattern(s *Statement, i, depth int) {
	if m.At(i).Kind == tokens.Word {
		e := Export{Name: m.At(i).Text, Value: true}
		if depth == 0 && e.Name == s.Name {
			e.Definers = []*Statement{s}
		}
		m.add(e, i)
		return
	}
	inDefault := false
	for j := i + 1; j < m.At(i).Pair && depth < maxDepth; j = Next(m.File, j) {
		inDefault = m.Is(j, "=") || inDefault && !m.Is(j, ",")
		if !inDefault && !m.Is(Next(m.File, j), ":") {
			m.pattern(s, j, depth+1)
		}
	}
}

// commonJS reads a use of the word "exports" at i.
func (m *module) commonJS(s *Statement, i int) {
	first := i
	if m.Is(i-2, "module", ".") {
		first -= 2
	} else if m.Is(i-1, ".") {
		return
	}
	named := func(at, value int) {
		if name := m.name(at); name != "__esModule" {
			m.add(Export{Name: name, Definers: m.definers(s, value), CommonJS: true}, at)
		}
	}
	switch {
	case m.Is(i+1, ".") && m.Is(i+3, "="):
		named(i+2, i+4)
	case m.Is(i+1, "[") && m.At(i+2).Kind == tokens.String && m.Is(i+3, "]", "="):
		named(i+2, i+5)
	case m.Is(first-2, "defineProperty", "(") && m.At(i+2).Kind == tokens.String:
		m.add(Export{Name: m.name(i + 2), CommonJS: true}, i)
	case m.Is(first-2, "assign", "("):
		for _, b := range s.Blocks {
			for _, member := range b.Statements {
				if b.Start == i+3 && member.Name != "" {
					m.add(Export{Name: member.Name, CommonJS: true}, member.Start)
				}
			}
		}
	case m.Is(i+1, "=") && first < i:
		m.add(Export{Name: Default, Definers: m.definers(s, i+2), CommonJS: true}, i)
	}
}
