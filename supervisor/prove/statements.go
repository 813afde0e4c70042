package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// completion is how a statement ends. One that throws or repeats travels as a panic, since it can start in an expression.
type completion struct {
	kind  ending
	label string
	value *term
	loop  *event // the one that repeats
}

type ending int

const (
	normal ending = iota
	returns
	throws
	breaks
	continues
	repeats // the path has come round to the head of a loop, and ends there
)

// catching runs body, and returns a completion of one of the kinds even if it travels as a panic.
func catching(body func() completion, kinds ...ending) (end completion) {
	defer func() {
		problem := recover()
		if caught, ok := problem.(completion); ok && slices.Contains(kinds, caught.kind) {
			end = caught
		} else if problem != nil {
			panic(problem)
		}
	}()
	return body()
}

func (m *machine) finish() completion {
	return catching(func() completion { return m.run(m) }, throws, repeats)
}

// fallOff says what it means to run off the end of a list: at the end of a function it is a return, and at the end of a
// loop a continue.
func (m *machine) fallOff(holder *node) completion {
	for n := holder; n.Parent != nil; n = n.Parent {
		switch parent := n.Parent; {
		case parent.IsFunction():
			return completion{kind: returns, value: m.undefined()}
		case parent.IsLoop():
			return completion{kind: continues}
		case parent.Kind != syntax.If && (parent.Kind != syntax.Block || parent.Children[len(parent.Children)-1] != n):
			return completion{}
		}
	}
	return completion{}
}

// refuseHoisted gives up on a function declaration that does not float, since it counts even where it is not reached.
func (m *machine) refuseHoisted(statements []*node) {
	for _, n := range statements {
		if n.Kind == syntax.FunctionDecl && !m.floating(m.in, n) {
			m.cannotRun(n)
		}
	}
}

func (m *machine) list(statements []*node) completion {
	m.refuseHoisted(statements)
	for _, n := range statements {
		if end := m.statement(n); end.kind != normal {
			return end
		}
	}
	return completion{}
}

func (m *machine) block(n *node) completion { return m.list(statementsOf(n)) }

func (m *machine) statement(n *node) completion {
	m.step()
	if value, ok := returned(n); ok {
		return m.returnStatement(n, value)
	}
	if twin := m.twins[n]; twin != nil {
		return m.opaqueStatement(n, twin)
	}
	switch n.Kind {
	case syntax.ExprStmt:
		m.eval(n.Value())
	case syntax.Declarator, syntax.FunctionDecl, syntax.ClassDecl:
		m.declaration(n)
	case syntax.If:
		if m.truthy(n.Test()) {
			return m.block(n.Then())
		}
		return m.block(n.Else())
	case syntax.Throw:
		panic(completion{kind: throws, value: m.eval(n.Value())})
	case syntax.Break:
		return completion{kind: breaks, label: n.Text}
	case syntax.Continue:
		return completion{kind: continues, label: n.Text}
	case syntax.Labeled:
		if end := m.block(n.Body()); end.kind != breaks || end.label != n.Text {
			return end
		}
	case syntax.Switch:
		return m.switchStatement(n)
	case syntax.Try:
		return m.tryStatement(n)
	case syntax.For, syntax.ForIn, syntax.ForOf, syntax.While, syntax.DoWhile:
		return m.loop(n)
	case syntax.Debugger:
		m.effect(n, "debugger", anything)
	case syntax.ExportDefault, syntax.ExportEquals:
		m.effect(n, n.Kind.String(), anything, m.eval(n.Value()))
	default:
		m.cannotRun(n)
	}
	return completion{}
}

// return undefined  →  return    wrong in an async generator, where only the first waits a turn
func (m *machine) returnStatement(n, value *node) completion {
	if value == nil {
		return completion{kind: returns, value: m.undefined()}
	}
	result := m.eval(value)
	switch fn := frameOf(n); {
	case fn.Has(syntax.Async) && fn.Has(syntax.Generator):
		result = m.effect(n, "await", anything, result)
	case isExecutor(fn):
		result = m.undefined()
	}
	return completion{kind: returns, value: result}
}

// isExecutor reports whether fn is the function of new Promise(fn), whose result nothing gets.
func isExecutor(fn *node) bool {
	return fn.Role == syntax.AsArg && fn.Parent.Kind == syntax.New && fn.Parent.Callee().IsGlobal("Promise") && fn.Name() == nil &&
		!fn.Has(syntax.Async|syntax.Generator)
}

func (m *machine) declaration(n *node) {
	switch {
	case m.floating(m.in, n):
	case n.Kind == syntax.ClassDecl && n.Name() != nil:
		m.write(n.Name(), m.opaque(n, m.shapeOf(m.in, n)).result)
	case n.Kind != syntax.Declarator || disposes(n.Parent):
		m.cannotRun(n)
	case n.Init() != nil:
		m.bind(n.Name(), m.eval(n.Init()))
	case n.Parent.Text != "var" || m.stillUndefined(n.Name()):
		m.write(n.Name(), m.undefined())
	}
}

// stillUndefined reports whether nothing can have assigned to a var when its declaration is reached.
func (m *machine) stillUndefined(name *node) bool {
	u := m.in.usage(name.Binding)
	return !u.early && len(valueDecls(u.binding)) == 1 && outermostLoop(name, u.frame) == nil
}

func (m *machine) switchStatement(n *node) completion {
	value, cases := m.eval(n.Value()), n.Items()
	for _, each := range cases {
		m.refuseHoisted(statementsOf(each))
	}
	first := slices.IndexFunc(cases, func(each *node) bool {
		return each.Test() != nil && m.is(m.strictEqual(value, m.eval(each.Test())), isTrue)
	})
	if first < 0 {
		first = slices.IndexFunc(cases, func(each *node) bool { return each.Test() == nil })
	}
	for i := first; i >= 0 && i < len(cases); i++ {
		if end := m.block(cases[i]); end.kind == breaks && end.label == "" {
			break
		} else if end.kind != normal {
			return end
		}
	}
	return completion{}
}

func (m *machine) tryStatement(n *node) completion {
	if !m.throws {
		m.throws = true
		m.unsupported("start again") // explore does
	}
	end := catching(func() completion { return m.block(n.Body()) }, throws)
	if handler := n.Handler(); end.kind == throws && handler != nil {
		thrown := end.value
		end = catching(func() completion {
			if handler.Name() != nil {
				m.bind(handler.Name(), thrown)
			}
			return m.block(handler.Body())
		}, throws)
	}
	if last := m.block(n.Finally()); last.kind != normal {
		return last
	}
	return rethrow(end)
}

func rethrow(end completion) completion {
	if end.kind == throws {
		panic(end)
	}
	return end
}
