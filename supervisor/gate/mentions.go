package gate

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// An error that an edit causes in another file tends to name what was edited: "Types of property 'pipe' are
// incompatible" points at a fix on a line with the word pipe. That only orders the suspects.

var wordPattern = regexp.MustCompile(`[\pL_$][\pL\pN_$]+`)

// byMentions sorts trials by how much a text points at their fixes, and then puts the imported files first.
func byMentions(group []*trial, clues string, imported map[string]bool) []*trial {
	scores := mentionScores(clues, lists.MapParallel(group, func(t *trial) []byte {
		return bytes.Join(append(linesAt(t.base.Text, t.Comparison.Fixed), []byte(path.Base(t.path))), []byte("\n"))
	}))
	score := map[*trial]float64{}
	for i, t := range group {
		score[t] = scores[i]
		if imported[t.path] {
			score[t] += tieBreak
		}
	}
	return slices.SortedStableFunc(slices.Values(group), func(a, b *trial) int { return cmp.Compare(score[b], score[a]) })
}

// tieBreak is what a word scores that a hundred texts have.
const tieBreak = 0.01

// mostMentioned returns the fixed finding that some clues point at most, if they point at any.
func mostMentioned(text []byte, fixed []findings.Finding, clues string) []findings.Finding {
	scores := mentionScores(clues, linesAt(text, fixed))
	if len(scores) == 0 || slices.Max(scores) == 0 {
		return nil
	}
	return []findings.Finding{fixed[slices.Index(scores, slices.Max(scores))]}
}

// mentionScores gives each word of the clues one point, which the texts that have it share.
func mentionScores(clues string, texts [][]byte) []float64 {
	holders := map[string][]int{}
	for _, word := range wordPattern.FindAllString(clues, -1) {
		holders[word] = nil
	}
	for i, text := range texts {
		for _, word := range wordPattern.FindAll(text, -1) {
			if list, isMentioned := holders[string(word)]; isMentioned && (list == nil || list[len(list)-1] != i) {
				holders[string(word)] = append(list, i)
			}
		}
	}
	scores := make([]float64, len(texts))
	for _, word := range slices.Sorted(maps.Keys(holders)) { // in one order, for sums that are always the same
		for _, i := range holders[word] {
			scores[i] += 1 / float64(len(holders[word]))
		}
	}
	return scores
}

// linesAt returns the line at which each finding starts.
func linesAt(text []byte, list []findings.Finding) [][]byte {
	lines := bytes.Split(text, []byte("\n"))
	return lists.Map(list, func(f findings.Finding) []byte { return lines[min(max(f.Line, 1), len(lines))-1] })
}
