package review

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// findEarlier gives each file the versions that it is compared with, under whatever name.
func (r *review) findEarlier(ctx context.Context, files []*file) error {
	files = lists.Filter(files, func(f *file) bool { return !f.hasEarlier })
	if len(files) == 0 {
		return nil
	}
	texts, err := r.earlierTexts(ctx, paths(files))
	if err != nil {
		return err
	}
	if added := lists.Filter(files, func(f *file) bool { return texts[f.path] == nil }); len(added) > 0 {
		gone, err := r.deleted(ctx)
		if err != nil {
			return err
		}
		for _, f := range added {
			texts[f.path] = [][]byte{origin(f.Text, gone)}
		}
	}
	for _, f := range files {
		f.hasEarlier = true
		for _, text := range texts[f.path] {
			// Git may convert line ends on checkout.
			v := &earlierVersion{Version: findings.Version{Text: source.MatchLineEndings(text, f.Text)}}
			if len(text) > 0 && !slices.ContainsFunc(f.earlier, func(other *earlierVersion) bool { return bytes.Equal(other.Text, v.Text) }) {
				f.earlier = append(f.earlier, v)
			}
		}
	}
	return nil
}

// earlierTexts returns what each file held when the turn began, and then what any pull, merge or
// checkout has brought. The first is the text from before the agent's first change, where the hook
// saw that, and else the committed one.
func (r *review) earlierTexts(ctx context.Context, files []string) (map[string][][]byte, error) {
	h, err := r.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	c, texts := r.memory.peek(), map[string][][]byte{}
	unseen := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		var first string
		if r.memory.recall(firstTexts, c.firstTextKey(file), &first) {
			texts[file] = [][]byte{[]byte(first)}
		}
		return texts[file] != nil
	})
	for _, commit := range h.commits() {
		asked := files
		if commit == h.start {
			asked = unseen
		}
		found, err := r.checkedOut(ctx, commit, asked)
		if err != nil {
			return nil, err
		}
		for file, text := range found {
			texts[file] = append(texts[file], text)
		}
	}
	return texts, nil
}

func (c *conversation) firstTextKey(file string) string { return strconv.Itoa(c.Turn) + " " + file }

// keepFirstText notes what a file holds before a change, unless the agent has changed it in this turn.
func (r *review) keepFirstText(c *conversation, file string, text []byte) {
	if !c.hasTouched(file) && text != nil && len(text) <= sandbox.MaxFileSize {
		_ = r.memory.keep(firstTexts, c.firstTextKey(file), string(text)) // a state folder that cannot be written is reported with the answer
	}
}

// checkedOut returns what files held at a commit. A clean filter may have dropped or rewritten lines
// for good; those are taken to have been as they are now.
func (r *review) checkedOut(ctx context.Context, commit string, files []string) (map[string][]byte, error) {
	texts, err := r.project.Texts(ctx, commit, files)
	if err != nil {
		return nil, err
	}
	now := map[string][]byte{}
	for file := range texts {
		now[file] = r.read(file)
	}
	cleaned, err := r.project.Recommitted(ctx, now)
	for file, text := range cleaned {
		texts[file] = undoFilter(texts[file], text, now[file])
	}
	return texts, err
}

// undoFilter undoes in an earlier text what a filter does to today's, which it turns into cleaned. It
// is a merge of three, in which the earlier text wins a conflict.
func undoFilter(earlier, cleaned, now []byte) []byte {
	if bytes.Equal(cleaned, now) {
		return earlier
	}
	old, base, own := diff.Lines(earlier), diff.Lines(cleaned), diff.Lines(now)
	// For each line of cleaned, the lines of now that the filter dropped before it, and those that it was made from.
	dropped, sources := make([][]string, len(base)+1), make([][]string, len(base))
	for i := range base {
		sources[i] = base[i : i+1]
	}
	for _, h := range diff.Hunks(base, own) {
		paired := min(h.OldEnd-h.Old, h.NewEnd-h.New)
		for n := range h.OldEnd - h.Old {
			sources[h.Old+n] = own[h.New+min(n, paired) : h.New+min(n+1, paired)]
		}
		dropped[h.OldEnd] = own[h.New+paired : h.NewEnd]
	}

	var lines []string
	next := 0
	for _, h := range append(diff.Hunks(base, old), diff.Hunk{Old: len(base), OldEnd: len(base), New: len(old), NewEnd: len(old)}) {
		for ; next < h.OldEnd; next++ {
			lines = append(lines, dropped[next]...)
			if next < h.Old {
				lines = append(lines, sources[next]...)
			}
		}
		lines = append(lines, old[h.New:h.NewEnd]...)
	}
	return []byte(strings.Join(append(lines, dropped[len(base)]...), ""))
}

// predecessor is a committed file that is no longer there.
type predecessor struct {
	text  []byte
	lines map[string]bool
}

// maxPredecessors bounds the search for a renamed file, as git does.
const maxPredecessors = 1000

func (r *review) deleted(ctx context.Context) (gone []predecessor, err error) {
	h, err := r.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	for _, commit := range h.commits() {
		out, err := r.project.Git(ctx, nil, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--diff-filter=D", commit, "--")
		if err != nil {
			return nil, err
		}
		files := slices.DeleteFunc(splitNames(out), func(file string) bool { return r.tools.LintersOf(file) == nil })
		texts, err := r.project.Texts(ctx, commit, files[:min(len(files), maxPredecessors)])
		if err != nil {
			return nil, err
		}
		for _, file := range sortedKeys(texts) {
			gone = append(gone, predecessor{texts[file], wordedLines(texts[file])})
		}
	}
	return gone, nil
}

// origin returns the deleted text with which a new one has the most lines in common, if those are
// half of the shorter one. Git's own measure knows no untracked file, and misses a file that was split.
func origin(text []byte, gone []predecessor) (best []byte) {
	if len(gone) == 0 {
		return nil
	}
	lines, most := wordedLines(text), 0
	for _, p := range gone {
		shared := 0
		for line := range lines {
			if p.lines[line] {
				shared++
			}
		}
		if shared > most && 2*shared >= min(len(lines), len(p.lines)) {
			best, most = p.text, shared
		}
	}
	return best
}

// wordedLines returns the words of each line that has any, which a formatter seldom changes.
func wordedLines(text []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(string(source.WithoutBOM(text))) {
		if words := wordsOf(line); words != "" {
			lines[words] = true
		}
	}
	return lines
}

func wordsOf(line string) string {
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || strings.ContainsRune("(){}[],;'\"`", r) }), "")
}
