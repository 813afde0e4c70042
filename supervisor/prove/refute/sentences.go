package refute

import "strings"

func (s step) past() string {
	return s.outcome(map[string]string{"returns": "returned", "throws": "threw", "resolves": "resolved to", "rejects": "rejected with", "hangs": "never settled"})
}

func (s step) present() string {
	return s.outcome(map[string]string{"returns": "returns", "throws": "throws", "resolves": "resolves to", "rejects": "rejects with", "hangs": "never settles"})
}

func (s step) outcome(verbs map[string]string) string {
	verb := s.Outcome
	if s.Async && verb != "hangs" {
		verb = pick(verb == "returns", "resolves", "rejects")
	}
	return strings.TrimSpace(verbs[verb] + " " + s.Value)
}

const maxShown = 160 // characters of a value in a sentence

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxShown {
		return string(runes[:maxShown]) + "…"
	}
	return text
}

// contrast shortens two texts so that the place where they part is still shown.
func contrast(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if skip := same - maxShown/2; skip > 0 && max(len(x), len(y)) > maxShown {
		a, b = "…"+string(x[skip:]), "…"+string(y[skip:])
	}
	return shorten(a), shorten(b)
}
