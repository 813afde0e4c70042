package declines

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"sort"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// codes fingerprints the findings of one text. A fingerprint stands for the rule, the message, the
// function or statement around the finding, and its place in there. Lines and layout play no part.
type codes struct {
	text    []byte
	index   *source.Index
	tree    func() *syntax.File // nil unless the text is JavaScript or TypeScript
	scanned func() *tokens.File
	units   map[*syntax.Node]unit
}

// unit is a function or a statement, digested.
type unit struct {
	digest [sha256.Size]byte
	starts []int // of its nodes, in order
}

func newCodes(file string, text []byte) *codes {
	return &codes{text: text, index: source.NewIndex(text), units: map[*syntax.Node]unit{},
		tree: sync.OnceValue(func() *syntax.File {
			tree, _ := syntax.Parse(file, text)
			return tree
		}),
		scanned: sync.OnceValue(func() *tokens.File { return tokens.Scan(file, text) })}
}

// numbers in a message may be lines, as in "already declared on line 12".
var numbers = regexp.MustCompile(`\d+`)

func (c *codes) of(f findings.Finding) string {
	code := ""
	if f.Line > 0 {
		code = c.at(c.index.Offset(f.Line, f.Column), f)
	}
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(f.Rule+"\x00"+numbers.ReplaceAllString(f.Message, "")+"\x00"+code)))
}

func (c *codes) at(offset int, f findings.Finding) string {
	tree := c.tree()
	if tree == nil {
		return c.statementAt(offset, f)
	}
	if before := tree.CommentsIn(syntax.Span{End: offset + 1}); len(before) > 0 && offset < before[len(before)-1].End {
		comment := before[len(before)-1]
		return words(comment.Text) + fmt.Sprint(len(words(tree.Text[comment.Start:offset])))
	}
	n := unitAround(tree, tree.NodeAt(syntax.Span{Start: offset, End: offset + 1}))
	if n == nil { // in the markup of a page, or between statements
		return c.statementAt(offset, f)
	}
	u := c.digest(n)
	return fmt.Sprintf("%x %d", u.digest, sort.SearchInts(u.starts, offset))
}

// longFunction is the size, in nodes, past which a function is a container: a test suite, or a module in an IIFE.
const longFunction = 1000

// unitAround returns the innermost function that holds a node, or else its statement or member.
func unitAround(tree *syntax.File, n *syntax.Node) *syntax.Node {
	var innermost *syntax.Node
	for ; n != tree.Root && !n.Is(syntax.Script); n = n.Parent {
		isMember := n.Role == syntax.AsItem && n.Parent.Is(syntax.ClassDecl, syntax.Class, syntax.Interface)
		if innermost == nil && (n.IsStatement() || isMember) {
			innermost = n
		}
		if n.IsFunction() && (innermost == nil || !isLong(n)) {
			return n
		} else if n.IsFunction() {
			break
		}
	}
	return innermost
}

func isLong(n *syntax.Node) bool {
	count := 0
	for range n.All() {
		count++
		if count > longFunction {
			return true
		}
	}
	return false
}

func (c *codes) digest(n *syntax.Node) unit {
	u, known := c.units[n]
	if known {
		return u
	}
	hash := sha256.New()
	for each := range n.All() {
		text := each.Text
		if each.Is(syntax.JSXText) {
			text = words(text)
			if text == "" {
				continue
			}
		}
		fmt.Fprintf(hash, "%s %d %d %q\n", each.Kind, each.Role, each.Flags, text)
		u.starts = append(u.starts, each.Start)
	}
	sort.Ints(u.starts)
	hash.Sum(u.digest[:0])
	c.units[n] = u
	return u
}

// statementAt is for other languages: the tokens on a finding's lines, and on those that a ( or [ joins to them.
func (c *codes) statementAt(offset int, f findings.Finding) string {
	file := c.scanned()
	code := file.Code
	from := sort.Search(len(code), func(i int) bool { return code[i].EndLine() >= f.Line })
	to := sort.Search(len(code), func(i int) bool { return code[i].Line > max(f.Line, f.EndLine) })
	if from >= to { // a comment, or a blank line
		return words(string(c.text[c.index.Offset(f.Line, 1):c.index.Offset(f.Line+1, 1)]))
	}
	for i := range from {
		if opens(code[i]) && code[i].Pair >= from {
			from = sort.Search(i, func(j int) bool { return code[j].Line >= code[i].Line })
			break
		}
	}
	var b strings.Builder
	for i := from; i < len(code) && (i < to || code[i].Line == code[i-1].EndLine()); i++ {
		t := code[i]
		if opens(t) {
			to = max(to, t.Pair+1)
		}
		if t.Offset <= offset && offset < t.End() {
			b.WriteByte(0)
		}
		if t.Text != "," {
			b.WriteString(strings.ReplaceAll(t.Text, "'", `"`) + " ")
		}
	}
	return b.String()
}

func opens(t tokens.Token) bool { return t.Text == "(" || t.Text == "[" }

// words leaves out white space, and the stars at which a comment's lines may have been broken.
func words(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "*", "")), "")
}
