package guards

import (
	"strconv"
	"strings"

	"lintburn/supervisor/tokens"
)

// A term is a name or a value in the code. An honest fix rearranges terms; gutting loses them.
type term struct {
	class class
	text  string // spelled so that a change of case, quotes or radix leaves it the same
	at    int    // the token's index
}

type class uint8

const (
	operator class = iota
	name
	property
	call
	number
	phrase // a word in a string or in markup
)

// weighty reports whether a term says what the code does, as a local name or a zero does not.
func (t term) weighty() bool { return t.class > name && (t.class != number || t.text != "0") }

var (
	keywords = setOf(`abstract and any as assert async await bigint bool boolean break case catch chan class const continue declare def
		default defer del do elif else enum except export extends False false finally for from func function go if implements import in
		instanceof interface is keyof lambda let never new nil None not null number object of or override pass private protected public raise
		range readonly return satisfies select self static string struct super switch symbol this throw True true try type typeof undefined
		unknown var void while with yield _`)
	typeNames = setOf(`undefined object boolean number bigint string symbol function`)
	// Members that one way of walking or querying a collection needs, and another does not.
	plumbing = setOf(`has get keys values entries items length size forEach hasOwnProperty indexOf slice concat next resolve then call apply bind prototype`)
	counters = setOf(`len enumerate`)
	// Operators that can do the work of a call or a constant.
	workers = setOf(`[ ... ?? ??= ?. % / * ** + - ++ -- in instanceof typeof`)
)

func spell(word string) string { return strings.ToLower(strings.ReplaceAll(word, "_", "")) }

func numeric(literal string) string {
	literal = strings.TrimSuffix(strings.ReplaceAll(literal, "_", ""), "n")
	if n, err := strconv.ParseInt(literal, 0, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	if n, err := strconv.ParseFloat(literal, 64); err == nil {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return literal
}

var spaceEscapes = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ")

// content returns the words of a string, a pattern or some markup.
func content(t tokens.Token) []string {
	text := t.Text
	if quote := strings.IndexAny(text, `"'`); t.Kind == tokens.String && quote <= 2 && strings.Trim(text[:max(quote, 0)], "rbufRBUF") == "" {
		text = text[max(quote, 0):]
	}
	return words(spaceEscapes.Replace(text))
}

// terms appends the terms of the token at i.
func (v *version) terms(list []term, i int) []term {
	switch t := v.Code[i]; t.Kind {
	case tokens.Word:
		member := v.Is(i-1, ".") || v.Is(i-1, "?.")
		switch {
		case workers[t.Text] && !member:
			return append(list, term{operator, t.Text, i})
		case keywords[t.Text] && !member:
			return list
		case plumbing[t.Text] && member, counters[t.Text] && v.Is(i+1, "("):
			return append(list, term{operator, spell(t.Text), i})
		case (v.Is(i+1, "(") || v.Is(i+1, "?.", "(")) && !v.Is(i-1, "function") && !v.Is(i-1, "def") && !v.Is(i-1, "func"):
			return append(list, term{call, spell(t.Text), i})
		case member:
			return append(list, term{property, spell(t.Text), i})
		}
		return append(list, term{name, spell(t.Text), i})
	case tokens.Number:
		return append(list, term{number, numeric(t.Text), i})
	case tokens.String, tokens.Text, tokens.Regex:
		for _, word := range content(t) {
			if t.Kind == tokens.Regex || typeNames[word] {
				list = append(list, term{name, word, i})
			} else {
				list = append(list, term{phrase, word, i})
			}
		}
	default:
		if workers[t.Text] {
			return append(list, term{operator, t.Text, i})
		}
	}
	return list
}

// termsIn returns the terms of the tokens in a range that keep accepts. A nil keep accepts all.
func (v *version) termsIn(start, end int, keep func(int) bool) []term {
	var list []term
	for i := start; i < end; i++ {
		if keep == nil || keep(i) {
			list = v.terms(list, i)
		}
	}
	return list
}

// note records every term that a token could stand for: "MAX_SIZE" may have been maxSize or "max size".
func (s set) note(t tokens.Token) {
	switch t.Kind {
	case tokens.Number:
		s[numeric(t.Text)] = true
	case tokens.Punct, tokens.Tag:
		s[t.Text] = true
	case tokens.Word:
		s[spell(t.Text)] = true
		if strings.ContainsAny(t.Text, "_-$#") {
			for _, word := range words(t.Text) {
				s[word] = true
			}
		}
	default:
		all := content(t)
		s[strings.Join(all, "")] = true
		for _, word := range all {
			s[word] = true
		}
	}
}

// vocabulary notes the tokens in a range that keep accepts. A nil keep accepts all.
func (v *version) vocabulary(start, end int, keep func(int) bool) set {
	s := set{}
	for i := start; i < end; i++ {
		if keep == nil || keep(i) {
			s.note(v.Code[i])
		}
	}
	return s
}

func (v *version) isChanged(i int) bool { return v.changed[i] }
