// Package output makes text fit for a terminal or a log: other people's text stays text, and
// numbers and commands read well.
package output

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"mvdan.cc/sh/v3/syntax"
)

// Line makes foreign text safe within one line, by spelling out its control characters.
func Line(text string) string {
	if isPrintableASCII(text) { // as nearly all text is
		return text
	}
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case isControl(r):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Block makes foreign text of several lines safe, with a prefix before each.
func Block(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		b.WriteString(strings.TrimRight(prefix+Line(strings.TrimRight(line, "\r\n")), " ") + "\n")
	}
	return b.String()
}

// Clip cuts a text after so many bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Number groups digits: 55,865.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count is a number with its noun: "1 file", "2 files".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Seconds rounds a time to what a person cares about.
func Seconds(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// Spend is tokens and dollars, as far as they are known.
func Spend(tokens int64, dollars float64) string {
	switch {
	case dollars > 0:
		return fmt.Sprintf("%s, $%.2f", Count(tokens, "token"), dollars)
	case tokens > 0:
		return Count(tokens, "token")
	}
	return ""
}

// Command joins words so that a shell splits them the same way.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		var err error
		if strings.HasPrefix(word, "-") && !strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = word // syntax.Quote would quote --flag=value
		} else if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-=_./,:@", r)
}

// Terminal returns the file behind a writer if that is a terminal which can move its cursor.
func Terminal(w io.Writer) (*os.File, bool) {
	if stream, ok := w.(*Stream); ok {
		w = stream.dst
	}
	file, ok := w.(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Colors paints text, or leaves it as it is.
type Colors bool

// ColorsFor has colours on a terminal, unless NO_COLOR is set.
func ColorsFor(w io.Writer) Colors {
	_, ok := Terminal(w)
	return Colors(ok && os.Getenv("NO_COLOR") == "")
}

// Bold is for headings.
func (c Colors) Bold(text string) string { return c.paint("1", text) }

// Dim is for detail.
func (c Colors) Dim(text string) string { return c.paint("2", text) }

// Red is for what remains or failed.
func (c Colors) Red(text string) string { return c.paint("31", text) }

// Green is for what is fixed.
func (c Colors) Green(text string) string { return c.paint("32", text) }

// Yellow is for what was refused or skipped.
func (c Colors) Yellow(text string) string { return c.paint("33", text) }

func (c Colors) paint(code, text string) string {
	if !c {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
