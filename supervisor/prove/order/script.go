package order

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// Script looks at the directives, imports, keys and members of JavaScript or TypeScript.
func Script(before, after *syntax.File, facts prove.Facts) error {
	old, now := outlineOf(before), outlineOf(after)
	if !slices.Equal(old.directives, now.directives) {
		return errors.New(`a directive, such as "use strict", has come or gone`)
	}
	inert := func(quoted string) bool {
		name, err := strconv.Unquote(quoted)
		return err == nil && facts.Inert != nil && facts.Inert(name)
	}
	if err := acting(old.loads, now.loads, inert); err != nil {
		return err
	}
	if !slices.Equal(stillActing(old.steps, inert), stillActing(now.steps, inert)) {
		return errors.New("an import that may act when it is loaded moves over a statement")
	}
	orders := map[string][]string{} // each order that a set of keys had, top to bottom
	for _, list := range old.lists {
		orders[list.set] = append(orders[list.set], list.order)
	}
	for _, list := range now.lists {
		if had := orders[list.set]; len(had) > 0 {
			if had[0] != list.order {
				return fmt.Errorf("line %d: keys or members change places, and their order can be seen", after.Line(list.start))
			}
			orders[list.set] = had[1:]
		}
	}
	return nil
}

// stillActing tells, for each load that may act, whether it comes before or after the first statement that runs.
// A compiler that makes CommonJS leaves an import where it stands.
func stillActing(steps []string, inert func(string) bool) []bool {
	var isLoad []bool
	for _, step := range firstOfEach(steps, inert) {
		isLoad = append(isLoad, step != "")
	}
	return isLoad
}

type outline struct {
	directives []string
	loads      []string // the names of modules, quoted
	steps      []string // the loads, with "" for each other statement that runs
	lists      []list
}

// list is the keys of an object, a class, an enum or an element.
type list struct {
	set, order string
	start      int
}

func outlineOf(file *syntax.File) outline {
	var o outline
	for _, statement := range file.Statements() {
		name := statement.Source()
		for _, part := range append(slices.Clip(statement.Items()), statement) {
			for _, call := range []*syntax.Node{part.Init(), part.Init().Object(), part.Value()} {
				if call.Is(syntax.Call) && call.Callee().IsGlobal("require") && len(call.Args()) == 1 {
					name = call.Args()[0]
				}
			}
		}
		switch {
		case statement.Has(syntax.TypeOnly):
		case name != nil:
			o.loads, o.steps = append(o.loads, strconv.Quote(name.Text)), append(o.steps, strconv.Quote(name.Text))
		case statement.Is(syntax.ExprStmt, syntax.VarDecl, syntax.If):
			o.steps = append(o.steps, "")
		}
	}
	for n := range file.Root.All() {
		var keys []string
		switch {
		case n.Is(syntax.Directive):
			o.directives = append(o.directives, n.Text)
		case n.Is(syntax.Object, syntax.Enum):
			keys = keysOf(n.Items())
		case n.Is(syntax.Class, syntax.ClassDecl): // A method may stand anywhere.
			keys = keysOf(slices.DeleteFunc(slices.Clone(n.Items()), (*syntax.Node).IsFunction))
		case n.Is(syntax.JSXElement) && slices.ContainsFunc(n.Args(), overridesOrActs):
			keys = keysOf(n.Args())
		}
		if len(keys) > 1 {
			o.lists = append(o.lists, list{strings.Join(slices.Sorted(slices.Values(keys)), "\x00"), strings.Join(keys, "\x00"), n.Start})
		}
	}
	return o
}

func overridesOrActs(attribute *syntax.Node) bool {
	found := attribute.Is(syntax.Spread)
	attribute.Walk(func(n *syntax.Node) bool {
		found = found || n.Is(syntax.Call, syntax.New, syntax.Assign, syntax.Update, syntax.Await)
		return !found && !n.IsFunction()
	})
	return found
}

// keysOf names each item by its key, or for a spread or a computed key by its first name.
func keysOf(items []*syntax.Node) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		if key := item.Key(); key != nil && !key.Is(syntax.Computed) {
			keys[i] = key.Text
			continue
		}
		for n := range item.All() {
			if n.Is(syntax.Identifier) {
				keys[i] = "..." + n.Text
				break
			}
		}
	}
	return keys
}
