package sametree

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/tokens"
)

func readCSS(text []byte) (tree, error) { return readStyle("a.css", text) }

func readSCSS(text []byte) (tree, error) { return readStyle("a.scss", text) }

// piece is a token, and whether white space comes before it.
type piece struct {
	text   string
	spaced bool
}

func readStyle(name string, text []byte) (tree, error) {
	file := tokens.Scan(name, text)
	if file.Malformed != nil {
		return tree{}, errors.New(file.Malformed.What)
	}
	var t tree
	for _, comment := range file.Comments {
		t.words = append(t.words, Words(comment.Text)...)
		if strings.HasPrefix(comment.Text, "/*!") || strings.HasPrefix(comment.Text, "/*#") {
			t.directives = append(t.directives, comment.Text)
		}
	}
	var statement []piece
	end := 0
	for i := 0; i < len(file.Code); i++ {
		token := file.Code[i]
		gap := file.Source[end:token.Offset]
		if token.Text == "{" && gap == "" && (file.Is(i-1, "#") || file.Is(i-1, "@")) {
			i = token.Pair // An interpolation, such as #{$a}, is kept as it is written.
			token.Text = file.Source[token.Offset:file.Code[i].End()]
		}
		end = token.End()
		// Only plain white space is layout: a comment joins a/**/b in CSS, and a space may end the escape in \31 a.
		if bare := strings.Trim(gap, " \t\r\n"); bare != "" && (len(statement) > 0 || !strings.HasPrefix(bare, "/")) ||
			strings.HasPrefix(file.At(i-1).Text, `\`) || strings.HasPrefix(file.At(i-2).Text, `\`) && gap != "" && token.Text != "{" {
			statement = append(statement, piece{text: gap})
		}
		if token.Text != "{" && token.Text != "}" && token.Text != ";" {
			statement = append(statement, piece{token.Text, gap != ""})
			continue
		}
		if statement != nil || token.Text == ";" && file.At(i-1).Text == "}" {
			t.code = append(t.code, styleStatement(statement, token.Text == "{", name == "a.css"), ";")
		}
		statement = nil
		if token.Text != ";" {
			t.code = append(t.code, token.Text)
		}
	}
	t.code = append(t.code, styleStatement(statement, true, false))
	return t, nil
}

var hexColour = regexp.MustCompile(`^(?:[[:xdigit:]]{3,4}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$`)

// styleStatement spells a selector or a declaration with only the spaces that can mean something.
func styleStatement(pieces []piece, opensBlock, plainCSS bool) string {
	if len(pieces) == 0 {
		return ""
	}
	isRule := pieces[0].text == "@"
	colon := -1
	if !opensBlock && !isRule && len(pieces) > 2 && pieces[1].text == ":" {
		colon = 1
	}
	tight := tightMarks(pieces, opensBlock && !isRule && plainCSS)
	// A script may read a custom property as text, and @charset takes only double quotes.
	asWritten := !plainCSS || strings.HasPrefix(pieces[0].text, "--") || isRule && len(pieces) > 1 && pieces[1].text == "charset"
	var out strings.Builder
	for i, p := range pieces {
		previous := ""
		if i > 0 {
			previous = pieces[i-1].text
		}
		if p.spaced && i > 0 && i != colon && i != colon+1 && previous != "(" && p.text != ")" && p.text != "!" &&
			!slices.Contains(tight, previous) && !slices.Contains(tight, p.text) {
			out.WriteByte(' ')
		}
		if !asWritten {
			p.text = respelledInStyle(p.text, colon > 0 && previous == "#")
		}
		out.WriteString(p.text)
	}
	return out.String()
}

// tightMarks returns the punctuation around which a space means nothing.
func tightMarks(pieces []piece, isSelector bool) []string {
	if isSelector && !slices.ContainsFunc(pieces, func(p piece) bool { return p.text == "(" || p.text == "[" }) {
		return []string{",", ">", "+", "~"}
	}
	return []string{","}
}

func respelledInStyle(token string, mayBeColour bool) string {
	switch {
	case len(token) > 1 && (token[0] == '"' || token[0] == '\''):
		return "\x00" + requoted.Replace(token[1:len(token)-1]) + "\x00"
	case mayBeColour && hexColour.MatchString(token):
		return strings.ToLower(token)
	}
	return token
}
