// Package outline finds the statements, functions and exports of a scanned file. It is no parser:
// it follows brackets, keywords and line ends, and gives some outline for any input.
package outline

import (
	"iter"

	"lintburn/supervisor/tokens"
)

// maxDepth is the deepest block that is looked into. It bounds every walk that revisits inner blocks.
const maxDepth = 64

// Span is a run of indices in File.Code, End excluded.
type Span struct{ Start, End int }

// Role is what a statement is for.
type Role uint8

// The roles of a statement.
const (
	Action      Role = iota // a call, an assignment, a return
	Control                 // if, a loop, switch, try or a bare block, with all its branches
	Declaration             // of a function, a class, a type or a variable
	Member                  // of a class, an interface, an enum or an object
	Label                   // "case x:"
	Inert                   // an import, a docstring, a line of markup
)

// Statement is one entry of a block.
type Statement struct {
	Span
	Role   Role
	Name   string // what it declares or, in Python, assigns; may be empty
	Blocks []*Block
	Parent *Block
}

// Kind is what a block holds.
type Kind uint8

// The kinds of block.
const (
	Steps      Kind = iota // a branch, a loop's body, a namespace or the file
	Body                   // of a function
	Expression             // an arrow function's body without braces; it has no Statements
	Members
)

// Block is a list of statements. Its span leaves out the braces.
type Block struct {
	Span
	Kind       Kind
	Statements []*Statement
	Owner      *Statement // nil for the file
	depth      int
}

// Of outlines a file. A language without statements gives an empty block.
func Of(f *tokens.File) *Block {
	root := &Block{Span: Span{0, len(f.Code)}}
	switch f.Language {
	case tokens.Script, tokens.Page:
		script{f}.fill(root)
	case tokens.Python:
		python{f}.fill(root)
	case tokens.Go:
		golang{File: f}.fill(root)
	default:
	}
	return root
}

func (b *Block) add(role Role, start, end int) *Statement {
	s := &Statement{Span: Span{start, end}, Role: role, Parent: b}
	b.Statements = append(b.Statements, s)
	return s
}

func (s *Statement) open(kind Kind, start, end int) *Block {
	b := &Block{Span: Span{start, end}, Kind: kind, Owner: s, depth: s.Parent.depth + 1}
	s.Blocks = append(s.Blocks, b)
	return b
}

// All yields the statements of a block at every depth, each before those inside it.
func (b *Block) All() iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) { b.walk(yield) }
}

func (b *Block) walk(yield func(*Statement) bool) bool {
	for _, s := range b.Statements {
		if !yield(s) {
			return false
		}
		for _, inner := range s.Blocks {
			if !inner.walk(yield) {
				return false
			}
		}
	}
	return true
}

// Function returns the function body that holds a block, or the file.
func (b *Block) Function() *Block {
	for b.Kind != Body && b.Owner != nil {
		b = b.Owner.Parent
	}
	return b
}

// Own yields the indices of a statement's tokens, less those of the statements inside it.
func (s *Statement) Own() iter.Seq[int] {
	return func(yield func(int) bool) {
		i := s.Start
		upTo := func(end int) bool {
			for ; i < end; i++ {
				if !yield(i) {
					return false
				}
			}
			return true
		}
		for _, b := range s.Blocks {
			if b.Kind == Body || b.Kind == Steps {
				if !upTo(b.Start) {
					return
				}
				i = max(i, b.End)
			}
		}
		upTo(s.End)
	}
}

// Next returns the index after a token, or after the whole bracket if it opens one.
func Next(f *tokens.File, i int) int { return max(f.At(i).Pair, i) + 1 }

// StartsLine reports whether a token is the first on its line.
func StartsLine(f *tokens.File, i int) bool { return f.At(i).Line > f.At(i-1).EndLine() }
