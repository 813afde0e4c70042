package review

import (
	"context"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// findEarlier gives each file the text that it is compared with: the one in HEAD, under whatever
// name. A project with no commit has only the text from before the conversation's first edit.
func (r *review) findEarlier(ctx context.Context, files []*file) (err error) {
	files = where(files, func(f *file) bool { return f.earlier == nil })
	texts := map[string][]byte{}
	if r.project.GitDir != "" {
		if texts, err = r.project.Texts(ctx, "HEAD", paths(files)); err != nil {
			return err
		}
	}
	switch added := where(files, func(f *file) bool { return texts[f.path] == nil }); {
	case len(added) == 0:
	case r.hasCommit(ctx):
		gone, err := r.deleted(ctx)
		if err != nil {
			return err
		}
		for _, f := range added {
			texts[f.path] = origin(f.Text, gone)
		}
	default:
		for _, f := range added {
			texts[f.path] = r.firstText(f.path, r.event.Original)
		}
	}
	for _, f := range files {
		if text := texts[f.path]; len(text) > 0 {
			// Git may convert line ends on checkout.
			f.earlier = &findings.Version{Text: source.MatchLineEndings(text, f.Text)}
		}
	}
	return nil
}

func (r *review) hasCommit(ctx context.Context) bool {
	_, err := r.project.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "HEAD")
	return err == nil
}

// firstText returns the first text that it was given for the file in this conversation.
func (r *review) firstText(file string, text []byte) []byte {
	var first string
	if r.memory.recall(firstTexts, file, &first) {
		return []byte(first)
	}
	_ = r.memory.keep(firstTexts, file, string(text)) // a state folder that cannot be written is reported with the answer
	return text
}

// predecessor is a file of HEAD that is no longer there.
type predecessor struct {
	text  []byte
	lines map[string]bool
}

// maxPredecessors bounds the search for a renamed file, as git does.
const maxPredecessors = 1000

func (r *review) deleted(ctx context.Context) ([]predecessor, error) {
	out, err := r.project.Git(ctx, nil, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--diff-filter=D", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(strings.Split(string(out), "\x00"), func(file string) bool { return file == "" || r.tools.LintersOf(file) == nil })
	texts, err := r.project.Texts(ctx, "HEAD", files[:min(len(files), maxPredecessors)])
	var gone []predecessor
	for _, file := range sortedKeys(texts) {
		gone = append(gone, predecessor{texts[file], tellingLines(texts[file])})
	}
	return gone, err
}

// origin returns the deleted text with which a new one has the most lines in common, if those are
// half of the shorter one. Git's own measure knows no untracked file, and misses a file that was split.
func origin(text []byte, gone []predecessor) (best []byte) {
	if len(gone) == 0 {
		return nil
	}
	lines, most := tellingLines(text), 0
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

// tellingLines returns the words of each line that has any, which a formatter seldom changes.
func tellingLines(text []byte) map[string]bool {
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
