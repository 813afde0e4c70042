package answer

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// renamer renames bindings in a draft. A rename neither adds nor removes an identifier, so they are
// known by their order, and it is sound if each then means what it did.
type renamer struct {
	draft
	tree   *syntax.File
	names  []*syntax.Node
	number map[*syntax.Node]int
	// meanings has for each identifier the number of the one that declares it, or -1 for a global.
	meanings  []int
	respelled map[syntax.Span]string
}

// rename carries out the renames, on the text that the other operations have made.
func (p *patch) rename(d draft) string {
	text := d.text
	var r *renamer
	for i, op := range p.ops {
		if op.Verb != Rename {
			continue
		}
		binding, err := p.bindingOf(op)
		if err == nil && r == nil {
			r, err = newRenamer(p.path, d)
		}
		renamed := ""
		if err == nil {
			renamed, err = r.rename(binding, op.New)
		}
		p.failed[i] = err
		if err == nil {
			text = renamed
		}
	}
	return text
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)

// bindingOf returns what a rename means in the old text, if it is this file's alone to rename.
func (d *document) bindingOf(op Op) (*syntax.Binding, error) {
	switch {
	case op.Malformed != "":
		return nil, errors.New(op.Malformed)
	case d.tree == nil:
		return nil, errors.New("rename is for JavaScript and TypeScript; edit each use")
	case d.tree.Dynamic:
		return nil, errors.New("the file uses eval or with, so the uses of a name cannot be known")
	case !identifier.MatchString(op.New):
		return nil, fmt.Errorf("%s is not a name", op.New)
	}
	line, ok := d.find(op.First, func(n int) bool { return len(d.bindingsOn(n, op)) > 0 })
	if !ok {
		return nil, fmt.Errorf("line %d has no variable or type %s that this file declares", op.First, op.Old)
	}
	bindings := d.bindingsOn(line, op)
	b := bindings[0]
	switch declaration := b.Declaration(); {
	case len(bindings) > 1:
		return nil, fmt.Errorf("line %d has more than one %s; give LINE:COLUMN", line, op.Old)
	case declaration.Has(syntax.Exported) && !declaration.Has(syntax.Default), declaration.Is(syntax.Declarator) && declaration.Parent.Has(syntax.Exported):
		return nil, fmt.Errorf("%s is exported, and other files use that name", op.Old)
	case b.Keyword == "member", declaration.Is(syntax.Param) && declaration.Has(syntax.Public|syntax.Protected|syntax.Private|syntax.Readonly|syntax.Override):
		return nil, fmt.Errorf("%s is also a property", op.Old)
	case d.tree.Page && b.Scope.Node.Is(syntax.Program, syntax.Script) && d.markupHas(op.Old):
		return nil, fmt.Errorf("the markup uses %s; edit each use", op.Old)
	}
	return b, nil
}

// bindingsOn returns those of the name that a line declares, or else those that it uses.
func (d *document) bindingsOn(line int, op Op) []*syntax.Binding {
	var declared, used []*syntax.Binding
	span := d.span(line, line)
	for _, n := range identifiers(d.tree.Root, span) {
		switch {
		case n.Text != op.Old || n.Binding == nil:
		case d.column(line, n.Start) == op.Column:
			return []*syntax.Binding{n.Binding}
		case n.Has(syntax.Declares) && !slices.Contains(declared, n.Binding):
			declared = append(declared, n.Binding)
		case !slices.Contains(used, n.Binding):
			used = append(used, n.Binding)
		}
	}
	if declared != nil {
		return declared
	}
	return used
}

func (d *document) markupHas(name string) bool {
	at, markup := 0, ""
	for _, script := range d.tree.Root.Children {
		markup, at = markup+d.text[at:script.Start], script.End
	}
	// Vue writes <MyButton> as <my-button> too.
	fold := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "-", "")) }
	return regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(fold(name)) + `(?:\W|$)`).MatchString(fold(markup + d.text[at:]))
}

func identifiers(root *syntax.Node, within syntax.Span) (list []*syntax.Node) {
	root.Walk(func(n *syntax.Node) bool {
		if n.Is(syntax.Identifier) && within.Contains(n.Span) {
			list = append(list, n)
		}
		return n.Overlaps(within)
	})
	return list
}

func newRenamer(path string, d draft) (*renamer, error) {
	tree, err := syntax.Parse(path, []byte(d.text))
	if err != nil {
		return nil, errors.New("the code does not parse after the other edits")
	}
	r := &renamer{draft: d, tree: tree, respelled: map[syntax.Span]string{}}
	r.names, r.number, r.meanings = resolve(tree)
	return r, nil
}

func resolve(tree *syntax.File) (names []*syntax.Node, number map[*syntax.Node]int, meanings []int) {
	names, number = identifiers(tree.Root, tree.Root.Span), map[*syntax.Node]int{}
	for i, n := range names {
		number[n] = i
	}
	meanings = make([]int, len(names))
	for i, n := range names {
		meanings[i] = -1
		if n.Binding != nil {
			meanings[i] = number[n.Binding.Decls[0]]
		}
	}
	return names, number, meanings
}

// rename gives a binding of the old text a new name, and returns the text with all the renames so far.
// What the agent has written meanwhile may use either name.
func (r *renamer) rename(old *syntax.Binding, name string) (string, error) {
	home := r.declarationOf(old, name)
	if home == nil {
		return "", fmt.Errorf("another edit has removed %s", old.Name)
	}
	uses := slices.Concat(home.Decls, home.Refs)
	for _, n := range old.Refs {
		uses = append(uses, r.survivor(n))
	}
	respelled, want := maps.Clone(r.respelled), slices.Clone(r.meanings)
	for _, n := range uses {
		if n == nil {
			continue
		}
		if earlier, taken := r.respelled[n.Span]; taken && earlier != spell(n, name) {
			return "", fmt.Errorf("%s has been renamed already", old.Name)
		}
		want[r.number[n]] = r.number[home.Decls[0]]
		if n.Text != name {
			respelled[n.Span] = spell(n, name)
		}
	}
	for _, span := range r.documented(home) {
		respelled[span] = name
	}

	text := respell(r.text, respelled)
	tree, err := syntax.Parse(r.tree.Path, []byte(text))
	if err != nil {
		return "", fmt.Errorf("%s cannot be a name there", name)
	}
	names, _, got := resolve(tree)
	if len(names) != len(r.names) {
		return "", fmt.Errorf("%s cannot be a name there", name)
	}
	for i, n := range r.names {
		isOwnUse := n.Text == name && !n.Has(syntax.Declares) && got[i] == r.number[home.Decls[0]] && r.isFresh(n.Start)
		if got[i] != want[i] && !isOwnUse {
			return "", fmt.Errorf("the name %s is taken there", name)
		}
	}
	r.respelled, r.meanings = respelled, got
	return text, nil
}

// survivor returns an identifier of the old text as the draft has it, or nil if an edit has replaced it.
func (r *renamer) survivor(old *syntax.Node) *syntax.Node {
	if at := r.follow(old.Start); !at.fresh {
		start := at.now.Start + old.Start - at.old.Start
		if found := identifiers(r.tree.Root, syntax.Span{Start: start, End: start + old.End - old.Start}); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

// declarationOf returns the draft's binding for an old one. If its declaration was written anew, that
// must declare just one of either name.
func (r *renamer) declarationOf(old *syntax.Binding, name string) *syntax.Binding {
	if n := r.survivor(old.Decl()); n != nil {
		return n.Binding
	}
	var found *syntax.Binding
	for _, n := range identifiers(r.tree.Root, r.follow(old.Decl().Start).now) {
		if n.Has(syntax.Declares) && (n.Text == old.Name || n.Text == name) {
			if found != nil && found != n.Binding {
				return nil
			}
			found = n.Binding
		}
	}
	return found
}

// spell writes a new name for an identifier, and keeps what a shorthand also says.
func spell(n *syntax.Node, name string) string {
	switch parent := n.Parent; {
	case !parent.Has(syntax.Shorthand) || n.Role == syntax.AsInit:
		return name
	case parent.Is(syntax.ImportSpecifier) && parent.Text == "":
		return n.Text + " as " + name
	case parent.Is(syntax.ExportSpecifier):
		return name + " as " + n.Text
	case parent.Is(syntax.Property, syntax.PatternElement) && parent.Key() != nil:
		return n.Text + ": " + name
	}
	return name
}

// documented returns where the comment above a function has a parameter's name in its @param tags.
func (r *renamer) documented(b *syntax.Binding) (spans []syntax.Span) {
	if !b.Decl().Parent.Is(syntax.Param) {
		return nil
	}
	owner := b.Decl().Parent.Parent
	for owner.Parent.Is(syntax.Declarator, syntax.VarDecl, syntax.Property, syntax.Field, syntax.Assign, syntax.ExprStmt, syntax.ExportDefault) {
		owner = owner.Parent
	}
	comments := r.tree.CommentsIn(syntax.Span{End: owner.Start})
	if len(comments) == 0 {
		return nil
	}
	comment := comments[len(comments)-1]
	if strings.TrimSpace(r.text[comment.End:owner.Start]) != "" {
		return nil
	}
	tag := regexp.MustCompile(`@param\s+(?:\{.*?\}\s+)?\[?(` + regexp.QuoteMeta(b.Name) + `)(?:[^\w$]|$)`)
	for _, at := range tag.FindAllStringSubmatchIndex(comment.Text, -1) {
		spans = append(spans, syntax.Span{Start: comment.Start + at[2], End: comment.Start + at[3]})
	}
	return spans
}

func respell(text string, spellings map[syntax.Span]string) string {
	var b strings.Builder
	at := 0
	for _, span := range slices.SortedFunc(maps.Keys(spellings), func(a, b syntax.Span) int { return a.Start - b.Start }) {
		b.WriteString(text[at:span.Start] + spellings[span])
		at = span.End
	}
	return b.String() + text[at:]
}
