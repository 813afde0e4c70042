package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	shortest      = 6  // the least length of a known value, and so of the windows that are looked up
	shortestPiece = 12 // of a random-looking part of a value that is masked wherever it stands
	filterBits    = 18
)

// index finds secrets in one pass. A bitmap rules out most places in a text; at the others, the
// window of bytes is looked up, and the match is extended both ways. So it finds the parts of a
// value too: what is left of one that was cut, or one line of a key.
type index struct {
	filter  [1 << filterBits / 64]uint64
	windows map[uint64][]place
}

// form is one way to write a secret.
type form struct {
	text   string
	secret *Secret
	word   bool // it could as well be an ordinary word or number
}

// place is an offset in a form.
type place struct {
	*form
	at int
}

// match is a secret, or a part of one, in a text.
type match struct {
	start, end  int
	secret      *Secret
	whole       bool
	commonplace bool // it is masked, but may be there for another reason
}

func newIndex(secrets []Secret) *index {
	x, seen := &index{windows: map[uint64][]place{}}, map[string]bool{}
	for _, secret := range secrets {
		word := isWord(secret.Value)
		texts := []string{secret.Value}
		if !word {
			texts = spellings(secret.Value)
		}
		for _, text := range texts {
			if !seen[text] {
				seen[text] = true
				x.add(&form{text, &secret, word})
			}
		}
	}
	return x
}

// placesLimit keeps a value that repeats itself from making the search quadratic.
const placesLimit = 4

func (x *index) add(f *form) {
	var window uint64
	counts := map[uint64]int{}
	for i := range len(f.text) {
		window = push(window, f.text[i])
		if i+1 < shortest || counts[window] == placesLimit {
			continue
		}
		counts[window]++
		x.windows[window] = append(x.windows[window], place{f, i + 1 - shortest})
		x.filter[bit(window)/64] |= 1 << (bit(window) % 64)
	}
}

func push(window uint64, next byte) uint64 { return (window<<8 | uint64(next)) & (1<<(8*shortest) - 1) }

func bit(window uint64) uint64 { return window * 0x9e3779b97f4a7c15 >> (64 - filterBits) }

// spellings returns a value as programs print it.
func spellings(value string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	query := url.QueryEscape(value)
	texts := []string{value, inner(quote(value, false)), inner(quote(value, true)), strings.ReplaceAll(inner(quote(value, false)), "/", `\/`),
		query, strings.ReplaceAll(query, "+", "%20"), likeJavaScript.Replace(query), url.PathEscape(value), html.EscapeString(value),
		strings.ReplaceAll(value, "'", `'\''`), strings.ReplaceAll(value, "'", `\'`), hex.EncodeToString([]byte(value))}
	// Within longer data, as in "user:password", a value starts at one of three offsets. The
	// characters at its edges depend on its neighbours.
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		texts = append(texts, encoding.EncodeToString([]byte(value)))
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			texts = append(texts, encoded[(offset*8+5)/6:(offset+len(value))*8/6])
		}
	}
	return texts
}

// likeJavaScript turns url.QueryEscape into encodeURIComponent.
var likeJavaScript = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// find returns the matches in the order of their starts. They may overlap.
func (x *index) find(text string) []match {
	plain, codes := withoutColors(text)
	matches := x.scan(plain)
	for i, m := range matches {
		matches[i].start, matches[i].end = codes.offset(m.start), codes.offset(m.end-1)+1
	}
	slices.SortFunc(matches, func(a, b match) int { return a.start - b.start })
	return matches
}

func (x *index) scan(text string) (matches []match) {
	var window uint64
	var ends map[*form]int // of each form's last match
	shapesFrom := 0
	for i := range len(text) {
		window = push(window, text[i])
		if shapeStarts[uint16(window)] && i > shapesFrom {
			if found := shapesAt(text, i-1); found != nil {
				matches, shapesFrom = append(matches, found...), found[len(found)-1].end
			}
		}
		if x.filter[bit(window)/64]&(1<<(bit(window)%64)) == 0 || i+1 < shortest {
			continue
		}
		for _, p := range x.windows[window] {
			if i < ends[p.form] {
				continue
			}
			if m, ok := p.extend(text, i+1-shortest); ok {
				if ends == nil {
					ends = map[*form]int{}
				}
				matches, ends[p.form] = append(matches, m), m.end
			}
		}
	}
	return matches
}

// extend grows a window at start for as long as the text agrees with the form, and judges the result.
func (p place) extend(text string, start int) (m match, ok bool) {
	from, to, end := p.at, p.at+shortest, start+shortest
	for from > 0 && start > 0 && p.text[from-1] == text[start-1] {
		from, start = from-1, start-1
	}
	for to < len(p.text) && end < len(text) && p.text[to] == text[end] {
		to, end = to+1, end+1
	}
	m = match{start: start, end: end, secret: p.secret, whole: to-from == len(p.text), commonplace: p.word}
	switch {
	case p.word:
		return m, m.whole && standsAlone(text, start, end)
	case m.whole, to-from >= shortestPiece && looksRandom(text[start:end]):
		return m, true
	}
	m.commonplace = true
	line := (from == 0 || p.text[from-1] == '\n') && (to == len(p.text) || p.text[to] == '\n' || p.text[to] == '\r')
	return m, line && to-from >= shortestPiece && !strings.Contains(text[start:end], "-----") ||
		from == 0 && cutAfter().MatchString(text[end:min(end+32, len(text))]) ||
		to == len(p.text) && cutBefore().MatchString(text[max(start-32, 0):start])
}

// These are how lintburn and other programs mark where they have cut a text.
var (
	cutAfter  = lazyRegexp(`^ ?(?:…|\.\.\.|\n?\[[^\]]*(?:left out|truncated))`)
	cutBefore = lazyRegexp(`(?:…|\.\.\.|(?:left out|truncated)\]\n?) ?$`)
)

// lazyRegexp keeps compiling out of every start of the hook.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// standsAlone reports whether a word is no part of a longer name, a path or a host.
func standsAlone(text string, start, end int) bool {
	joins := func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("_-/", c) >= 0 }
	return (start == 0 || !joins(text[start-1]) && text[start-1] != '.') &&
		(end == len(text) || !joins(text[end]) && (text[end] != '.' || end+1 == len(text) || !isAlphanumeric(text[end+1])))
}
