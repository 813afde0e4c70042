package guards

import (
	"fmt"
	"regexp"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// Each escape holds at the first token of one way around the type checker.
var escapes = []struct {
	what  string
	holds func(v *version, i int) bool
}{
	{"is a double cast", doubleCast},
	{"casts to a type that switches checking off", func(v *version, i int) bool { return castTo(v, i, "any") && !doubleCast(v, i) }},
	{"casts to a type that fits everything", func(v *version, i int) bool { return castTo(v, i, "never") && !doubleCast(v, i) }},
	{"is another name for `any`", anyAlias},
	{"widens a value only to cast it", castThroughVariable},
	{"is a helper that casts anything to anything", launderer},
	{"switches checking off", func(v *version, i int) bool {
		return v.Language == tokens.Python && (v.Is(i, "cast", "(", "Any") || v.Is(i, "cast", "(", "object") || v.Is(i, "cast", "(", "typing", ".", "Any") ||
			v.Is(i, "cast", "(") && unquoter.Replace(v.At(i+2).Text) == "Any") ||
			v.Language == tokens.Go && v.Is(i, "unsafe", ".", "Pointer", "(")
	}},
}

var looseJSDoc = regexp.MustCompile(`@type\s*\{\s*(any|\*|\?|unknown|never)\s*\}|@typedef\s*\{\s*(any|\*|\?)\s*\}`)

// cast refuses a new way around the type checker. A single cast to a real type is not one: the compiler checks it.
func cast(c *change) string {
	const advice = "give the value its real type, or narrow it with a check."
	for _, escape := range escapes {
		if i := c.introduced(escape.holds); i >= 0 {
			r := c.after.rows[c.after.rowAt(c.after.Code[i].Line)]
			if c.simplifiesCast(escape.holds) {
				continue
			}
			return fmt.Sprintf("%s on line %d %s; %s", c.after.cite(max(r.start, i-1), r.end), r.line, escape.what, advice)
		}
	}
	if now := jsdocCasts(c.after); len(now) > len(jsdocCasts(c.before)) {
		t := now[len(now)-1]
		return fmt.Sprintf("%s on line %d casts around the type checker; %s", quote(t.Text), t.Line, advice)
	}
	wasAny := set{}
	for i, t := range c.before.Code {
		if c.before.changed[i] && c.before.Is(i+1, ":", "any") {
			wasAny[t.Text] = true
		}
	}
	if i := c.introduced(func(v *version, i int) bool { return wasAny[v.Code[i].Text] && untypedParameter(v, i) }); i >= 0 {
		return fmt.Sprintf("The parameter %s on line %d has no type now, so it is still `any`; %s", c.after.cite(i, i+1), c.after.Code[i].Line, advice)
	}
	return ""
}

// simplifiesCast tells whether the new escapes are only what is left of old double casts.
func (c *change) simplifiesCast(holds func(*version, int) bool) bool {
	return c.introduced(func(v *version, i int) bool {
		return holds(v, i) || doubleCast(v, i) && (v.Is(i+1, "any") || v.Is(i+1, "never"))
	}) < 0 &&
		c.introduced(doubleCast) < 0
}

func (v *version) hasTypes() bool { return v.Language == tokens.Script || v.Language == tokens.Page }

// castEnd returns the index after a cast "as T" or "<T>" that starts at i, or 0. It reads a type
// that is a name, with arguments and brackets, or an object.
func castEnd(v *version, i int) int {
	angle := v.Is(i, "<") && v.startsOperand(i)
	if !v.hasTypes() || !angle && (!v.Is(i, "as") || v.Is(i-1, ".") || v.Is(i+1, "const")) {
		return 0
	}
	const longest = 60 // tokens and brackets
	open := 0
	if angle {
		open = 1
	}
	end := i + 1
	for range longest {
		switch t := v.At(end); {
		case v.Is(end, "<"):
			open++
		case v.Is(end, ">") && open > 0:
			if open--; angle && open == 0 {
				return end + 1
			}
		case t.Kind == tokens.None || t.Pair < end || v.Is(end, ";"):
			return end * (1 - min(open, 1))
		case open == 0 && end > i+1 && !v.Is(end, ".") && !v.Is(end-1, ".") && !v.Is(end, "[") && !v.Is(end, "|") && !v.Is(end-1, "|"):
			return end
		}
		end = outline.Next(v.File, end)
	}
	return 0
}

func (v *version) startsOperand(i int) bool {
	t := v.At(i - 1)
	return t.Kind == tokens.Punct && t.Pair >= i-1 && t.Text != "?." || t.Text == "return" || t.Text == "await" || t.Text == "default" ||
		t.Text == ">" && v.Is(i-3, "<")
}

func castTo(v *version, i int, target string) bool {
	j := i + 1
	for v.Is(j, "(") && j < i+4 {
		j++
	}
	// In an import or export list, "as any" would only be a name.
	return v.Is(j, target) && castEnd(v, i) > 0 && !v.Is(j+1, "[")
}

// doubleCast holds at the inner cast of "x as A as B" and its relatives, whatever the parentheses.
func doubleCast(v *version, i int) bool {
	end := castEnd(v, i)
	if end == 0 {
		return false
	}
	if v.Is(i, "<") {
		outer := i - 1
		for v.Is(outer, "(") && outer > i-4 {
			outer--
		}
		if v.Is(outer, ">") && v.isLoose(i+1) && (outer == i-1 || v.isAngleCastEnd(outer)) {
			return true
		}
		if !v.isLoose(i + 1) {
			return false
		}
		for end = outline.Next(v.File, end); v.Is(end, ".") || v.Is(end-1, ".") || v.At(end).Pair > end; {
			end = outline.Next(v.File, end)
		}
	}
	for v.Is(end, ")") || v.Is(end, "!") {
		if opener := v.At(end).Pair; opener < end {
			if v.Is(opener-1, ">") && v.isAngleCastEnd(opener-1) {
				return true
			}
			if !v.startsOperand(opener) || v.Is(opener-1, ">") {
				return false // the parentheses of a call
			}
		}
		end++
	}
	if v.Is(end, "satisfies") {
		end += 2
	}
	return v.Is(end, "as") && !v.Is(end+1, "const")
}

var looseTypes = setOf(`any unknown never object`)

func (v *version) isLoose(i int) bool { return looseTypes[v.At(i).Text] || v.Is(i, "{", "}") }

// isAngleCastEnd tells the ">" of a cast from that of type arguments or a comparison.
func (v *version) isAngleCastEnd(i int) bool {
	const longest = 30 // tokens
	for start := i - 2; start > i-longest; start-- {
		if v.Is(start, "<") && castEnd(v, start) == i+1 {
			return true
		}
	}
	return false
}

func anyAlias(v *version, i int) bool {
	if !v.hasTypes() {
		return false
	}
	if v.Is(i, "ReturnType", "<", "typeof", "JSON", ".", "parse") || v.Is(i, "ReturnType", "<", "typeof", "eval") || v.Is(i, "ReturnType", "<", "JSON", "[") {
		return true
	}
	if !v.Is(i, "type") || v.At(i+1).Kind != tokens.Word {
		return false
	}
	equals := i + 2
	if v.Is(equals, "<") {
		equals = v.typeArgumentsEnd(equals)
	}
	return v.Is(equals, "=", "any") && !v.Is(equals+2, "[")
}

// castThroughVariable holds at a variable that takes a typed value as unknown or any, and is next used in a cast.
func castThroughVariable(v *version, i int) bool {
	if !v.hasTypes() || !v.Is(i, "const") && !v.Is(i, "let") && !v.Is(i, "var") {
		return false
	}
	annotated := v.Is(i+2, ":") && looseTypes[v.At(i+3).Text] && v.Is(i+4, "=")
	j := i + 3
	if annotated {
		j += 2
	} else if !v.Is(i+2, "=") {
		return false
	}
	widened := annotated
	if v.Is(j, "<", "unknown", ">") {
		j, widened = j+3, true
	}
	// The result of a call, such as JSON.parse, may well be of unknown type.
	for j++; v.Is(j, "."); {
		j += 2
	}
	if v.Is(j, "as", "unknown") {
		j, widened = j+2, true
	}
	if !widened || !v.Is(j, ";") && !outline.StartsLine(v.File, j) {
		return false
	}
	if annotated && v.Is(i+3, "any") {
		return true
	}
	const reach = 200 // tokens
	for use := j; use < j+reach; use++ {
		if v.Is(use, v.At(i+1).Text) && !v.Is(use-1, ".") {
			return v.Is(use+1, "as") || v.Is(use-1, ">") && v.isAngleCastEnd(use-1)
		}
	}
	return false
}

// launderer holds at the parameter of "<T>(value: unknown): T => value as T".
func launderer(v *version, i int) bool {
	if !v.hasTypes() || !v.Is(i+1, ":", "unknown", ")") || !v.Is(i-2, ">", "(") {
		return false
	}
	j := i + 4
	if v.Is(j, ":") {
		j += 2
	}
	for v.Is(j, "=>") || v.Is(j, "{") || v.Is(j, "return") {
		j++
	}
	return v.Is(j, v.At(i).Text, "as")
}

// untypedParameter holds at a parameter without a type, in a function that nothing can give it one.
func untypedParameter(v *version, i int) bool {
	if !v.hasTypes() || v.At(i).Kind != tokens.Word || !v.Is(i-1, "(") && !v.Is(i-1, ",") || !v.Is(i+1, ")") && !v.Is(i+1, ",") {
		return false
	}
	const most = 60 // tokens and brackets
	opener := i - 1
	for ; v.At(opener).Pair <= opener && opener > i-most && !v.Is(opener, "<"); opener-- {
		opener = v.At(opener).Pair
	}
	if !v.Is(opener, "(") {
		return false
	}
	if v.Is(opener-2, "function") {
		keyword := opener - 2
		if v.Is(keyword-1, "async") {
			keyword--
		}
		return !v.startsOperand(keyword) || v.Is(keyword-1, ";") || v.Is(keyword-1, "{") || v.Is(keyword-1, "default")
	}
	closer := v.At(opener).Pair
	return v.Is(opener-3, "const") && v.Is(opener-1, "=") && (v.Is(closer+1, "=>") || v.Is(closer+1, ":"))
}

// jsdocCasts returns the comments that cast to a loose type, or name one.
func jsdocCasts(v *version) []tokens.Token {
	return filter(v.Comments, func(t tokens.Token) bool {
		m := looseJSDoc.FindStringSubmatch(t.Text)
		if m == nil || !v.hasTypes() {
			return false
		}
		next := v.Index(t.Offset)
		// A cast to unknown is harmless unless another cast is around it.
		return m[2] != "" || v.Is(next, "(") && (m[1] != "unknown" || v.Is(next-1, "(") && v.At(next-2).End()+1 < v.At(next-1).Offset)
	})
}
