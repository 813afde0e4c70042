package prove

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// comments requires that no word of a comment is lost, that those which tools read stay where they apply, and that no
// suppression is added.
func (p *prover) comments() []Difference {
	gone, come := changed(p.old, p.now), changed(p.now, p.old)
	return slices.Concat(p.lostWords(gone, come), p.pragmas(), p.newSuppressions(gone, come))
}

// wordsOf leaves out what a formatter or a linter may change: the frame of stars, capitals, a closing full stop, and the _ of an unused parameter.
func wordsOf(c syntax.Comment) []string {
	text := strings.TrimLeft(c.Text[2:], "/*")
	if strings.HasPrefix(c.Text, "/*") {
		text = strings.TrimRight(strings.TrimSuffix(c.Text[2:], "/"), "*")
	}
	var words []string
	for line := range strings.Lines(strings.ToLower(text)) {
		for word := range strings.FieldsSeq(strings.TrimLeft(line, " \t*")) {
			word = strings.TrimLeft(strings.TrimRight(word, ".,"), "_")
			if word != "" {
				words = append(words, word)
			}
		}
	}
	return words
}

// suppressionOf returns the kind of check that a comment turns off, or "".
func suppressionOf(c syntax.Comment) string {
	text := strings.TrimLeft(c.Text, "/* \t\r\n")
	for _, start := range []string{"@ts-ignore", "@ts-expect-error"} {
		if strings.HasPrefix(text, start) {
			return "type"
		}
	}
	for _, start := range []string{"eslint-disable", "eslint-enable", "oxlint-disable", "oxlint-enable", "biome-ignore", "deno-lint-ignore", "tslint:"} {
		if strings.HasPrefix(text, start) {
			return strings.Join(wordsOf(c), " ")
		}
	}
	return ""
}

// changed returns the comments of one version that the other does not have, word for word.
func changed(from, other *version) []syntax.Comment {
	return lists.Surplus(from.Comments, other.Comments, func(c syntax.Comment) string { return c.Text })
}

// lostWords looks for the words of each changed comment, in their order, in the comments that are new.
func (p *prover) lostWords(gone, come []syntax.Comment) []Difference {
	var pool []string
	var ends []int // of each new comment's words
	for _, c := range come {
		pool = append(pool, wordsOf(c)...)
		ends = append(ends, len(pool))
	}
	places := map[string][]int{}
	for i, word := range pool {
		places[word] = append(places[word], i)
	}
	var differences []Difference
	for _, c := range gone {
		words := wordsOf(c)
		if suppressionOf(c) != "" || len(words) == 0 {
			continue
		}
		at := slices.IndexFunc(places[words[0]], func(start int) bool { return slices.Equal(pool[start:min(len(pool), start+len(words))], words) })
		// In published JavaScript, words that are put in may be a type.
		if at < 0 && (p.old.TypeScript || p.facts.Unpublished) && p.takeSpread(words, pool, places[words[0]], ends) {
			continue
		}
		if at < 0 {
			differences = append(differences, p.removed(c.Span, fmt.Sprintf("the comment that was on line %d is gone or reworded", p.old.Line(c.Start))))
			continue
		}
		clear(pool[places[words[0]][at]:][:len(words)])
		if at == 0 {
			places[words[0]] = places[words[0]][1:]
		}
	}
	return differences
}

// takeSpread takes words out of the pool if one comment has them in their order, with others in between.
func (p *prover) takeSpread(words, pool []string, starts, ends []int) bool {
	for _, start := range starts {
		comment, _ := slices.BinarySearch(ends, start+1)
		at, found := start, 0
		for ; at < ends[comment] && found < len(words) && p.steps > 0; at, p.steps = at+1, p.steps-1 {
			if pool[at] == words[found] {
				found++
			}
		}
		if found == len(words) {
			clear(pool[start:at])
			return true
		}
	}
	return false
}

func (p *prover) newSuppressions(gone, come []syntax.Comment) (differences []Difference) {
	for _, c := range lists.Surplus(come, gone, suppressionOf) {
		if suppressionOf(c) != "" {
			differences = append(differences, p.added(c.Span, "a suppression was added"))
		}
	}
	return differences
}

// The comments that tools read, by what they apply to.
var (
	filePragmas = []string{"@jsx", "@flow", "@noflow", "@ts-check", "@ts-nocheck", "@vitest-environment", "@jest-environment", "sourceMappingURL",
		"sourceURL", "<reference", "<amd-", "@refresh", "@ts-self-types"}
	nodePragmas = []string{"__PURE__", "__NO_SIDE_EFFECTS__", "__KEY__", "__INLINE__", "__NOINLINE__", "webpack", "turbopack", "@vite-ignore",
		"istanbul ignore", "c8 ignore", "v8 ignore", "node:coverage", "prettier-ignore", "oxfmt-ignore", "@ngInject", "@deno-types", "@ts-types"}
)

// pragmaOf returns a comment that tools read together with what it applies to, or "" for any other. One that is only
// a doc comment with tags may be added, unless it gives published JavaScript a type.
func (p *prover) pragmaOf(in *version, c syntax.Comment) (pragma string, mayAdd bool) {
	start := strings.TrimLeft(c.Text, "/*@# \t\r\n")
	ats := strings.Split(c.Text, "@")[1:] // what follows each @
	// A word with an @ counts anywhere in the comment, and any other only at its start.
	has := func(word string) bool {
		if tag, isTag := strings.CutPrefix(word, "@"); isTag {
			return slices.ContainsFunc(ats, func(text string) bool { return strings.HasPrefix(text, tag) })
		}
		return strings.HasPrefix(start, word)
	}
	tags := strings.HasPrefix(c.Text, "/**") && len(ats) > 0
	switch {
	case strings.HasPrefix(c.Text, "#!"):
		return c.Text, false
	case slices.ContainsFunc(filePragmas, has):
		statements := in.Statements()
		return fmt.Sprint(strings.Fields(c.Text), len(statements) == 0 || c.Start < statements[0].Start), false
	case slices.ContainsFunc(nodePragmas, has), tags && (has("@__") || has("@internal")):
		return fmt.Sprint(wordsOf(c), p.anchor(in, c)), false
	case tags && suppressionOf(c) == "":
		givesType := !in.TypeScript && !p.facts.Unpublished && strings.Contains(c.Text, "{")
		return tagsOf(c) + p.anchor(in, c), !givesType
	}
	return "", false
}

// tagsOf returns the words of a doc comment that start with @.
func tagsOf(c syntax.Comment) string {
	var tags strings.Builder
	for at := 0; ; {
		next := strings.IndexByte(c.Text[at:], '@')
		if next < 0 {
			return tags.String()
		}
		start := at + next
		at = start + max(strings.IndexAny(c.Text[start:], " \t\r\n*"), 1)
		if strings.IndexByte(" \t\n*", c.Text[start-1]) >= 0 {
			tags.WriteString(strings.ToLower(strings.TrimRight(c.Text[start:at], ".,")) + " ")
		}
	}
}

// anchor describes the code that follows a comment, in a way that a proved change leaves alone.
func (p *prover) anchor(in *version, c syntax.Comment) string {
	around := in.NodeAt(c.Span)
	at, _ := slices.BinarySearchFunc(around.Children, c.End, func(n *node, end int) int { return n.Start - end })
	if at == len(around.Children) {
		return "the end"
	}
	n := around.Children[at]
	if n.Kind == syntax.Block && n.Role != syntax.AsItem && len(n.Children) > 0 {
		n = n.Children[0]
	}
	if n.Is(syntax.Import, syntax.Export, syntax.ExportAll, syntax.Directive) {
		return "the links"
	}
	if n.Key() != nil && !n.Is(syntax.Member, syntax.Index) && n.Key().Kind != syntax.Computed {
		return n.Key().Text
	}
	// Otherwise it goes by the first name or literal, and for an expression by whether that is called.
	called := n.Unwrap().Is(syntax.Call, syntax.New)
	for each := range n.All() {
		if each.Has(syntax.Declares) && each.Binding.Scope.Parent != nil && each.Parent.Kind != syntax.FunctionDecl && !each.Binding.Exported && !each.Parent.Init().IsFunction() {
			return "a local name" // which may change
		}
		if each.Kind == syntax.Identifier {
			if v := p.variables[each.Binding]; v != nil && v.old != nil {
				return v.old.binding.Name + strconv.FormatBool(called)
			}
		}
		if each.Is(syntax.Identifier, syntax.String, syntax.Number, syntax.This) {
			return each.Text + strconv.FormatBool(called)
		}
	}
	return n.Kind.String()
}

func (p *prover) pragmas() []Difference {
	type found struct {
		span   syntax.Span
		mayAdd bool
	}
	collect := func(in *version) (keys []string, all map[string][]found) {
		all = map[string][]found{}
		for _, c := range in.Comments {
			if key, mayAdd := p.pragmaOf(in, c); key != "" {
				if all[key] == nil {
					keys = append(keys, key)
				}
				all[key] = append(all[key], found{c.Span, mayAdd})
			}
		}
		return keys, all
	}
	oldKeys, old := collect(p.old)
	newKeys, now := collect(p.now)
	var differences []Difference
	for _, key := range oldKeys {
		for _, each := range old[key][min(len(now[key]), len(old[key])):] {
			differences = append(differences, p.removed(each.span, "a comment that tools read no longer stands before the same code"))
		}
	}
	for _, key := range newKeys {
		for _, each := range now[key][min(len(now[key]), len(old[key])):] {
			if !each.mayAdd {
				differences = append(differences, p.added(each.span, "a comment that tools read stands before other code than it did"))
			}
		}
	}
	return differences
}
