package python

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A call of these only makes a value.
	makers = strings.Fields(`NamedTuple NewType ParamSpec Path TypeVar TypedDict auto bool compile dataclass dict field float frozenset
		getLogger int len list lru_cache namedtuple object range set str timedelta tuple`)
	decorators = strings.Fields(`abstractmethod asynccontextmanager cache cached_property classmethod contextmanager dataclass deleter final
		lru_cache overload override property runtime_checkable setter staticmethod total_ordering unique`)
	// Any other base may register its subclasses, as a model of Django does.
	bases = regexp.MustCompile(`^(?:ABC|Enum|Flag|Generic|IntEnum|NamedTuple|Protocol|StrEnum|TypedDict|dict|int|list|object|str|tuple|` +
		`Exception|(?:Key|Lookup|OS|Runtime|Type|Value)Error)$`)
)

// Loading returns what a module imports while it loads, and whether it does nothing else but define names.
func Loading(lines []Line) (imports []Import, quiet bool) {
	skipBelow := -1 // the depth of a block's head whose body does not run
	classes := map[string]bool{}
	for _, line := range lines {
		if skipBelow >= 0 && line.Depth > skipBelow || line.Tokens == nil {
			continue
		}
		skipBelow = -1
		tokens := line.Tokens
		if tokens[0] == "async" {
			tokens = tokens[1:]
		}
		switch head := strings.Join(tokens, ""); {
		case line.Imports() != nil:
			imports = append(imports, line.Imports()...)
		case line.GuardsTypes() || head == `if__name__=="__main__":` || head == `if__name__=='__main__':`:
			skipBelow = line.Depth
		case len(tokens) > 2 && tokens[0] == "def":
			skipBelow = line.Depth
			if !onlyMakesValues(tokens[2:]) || tokens[1] == "__init_subclass__" || line.Depth == 0 && tokens[1] == "__getattr__" {
				return nil, false
			}
		case len(tokens) > 2 && tokens[0] == "class":
			classes[tokens[1]] = true
			if !hasPlainBases(tokens[2:], classes) {
				return nil, false
			}
		case tokens[0] == "@":
			name, _, _ := strings.Cut(head[1:], "(")
			if !slices.Contains(decorators, name[strings.LastIndexByte(name, '.')+1:]) || !onlyMakesValues(tokens) {
				return nil, false
			}
		case !onlyMakesValues(tokens) || !definesName(tokens):
			return nil, false
		}
	}
	return imports, lines != nil
}

// GuardsTypes reports whether the line opens a block that only a type checker enters.
func (l Line) GuardsTypes() bool {
	head := strings.Join(l.Tokens, " ")
	return head == "if TYPE_CHECKING :" || head == "if typing . TYPE_CHECKING :"
}

// definesName reports whether a statement assigns to one plain name, or is one that does nothing.
func definesName(tokens []string) bool {
	if len(tokens) == 1 {
		return true
	}
	depth, assignments := 0, 0
	for _, token := range tokens {
		depth += Nesting(token)
		if depth == 0 && token == "=" {
			assignments++
		}
	}
	return IsName(tokens[0]) && (tokens[1] == "=" || tokens[1] == ":") && assignments <= 1 && !slices.Contains(tokens, ";") &&
		!slices.Contains([]string{"try", "else", "except", "finally"}, tokens[0])
}

func onlyMakesValues(tokens []string) bool {
	for i, token := range tokens {
		isCall := token == "(" && i > 0 && (Nesting(tokens[i-1]) < 0 || IsName(tokens[i-1]) && !IsKeyword(tokens[i-1]))
		hasFields := IsString(token) && strings.ContainsAny(token[:strings.IndexAny(token, `"'`)], "ftFT") && strings.Contains(token, "(")
		if isCall && !slices.Contains(makers, tokens[i-1]) || hasFields || token == "environ" || token == "argv" {
			return false
		}
	}
	return true
}

func hasPlainBases(tokens []string, own map[string]bool) bool {
	depth := 0
	for i, token := range tokens {
		depth += Nesting(token)
		qualifies := i+1 < len(tokens) && tokens[i+1] == "."
		if depth == 1 && tokens[0] == "(" && IsName(token) && !qualifies && !bases.MatchString(token) && (!own[token] || tokens[i-1] == ".") {
			return false
		}
	}
	return onlyMakesValues(tokens)
}

// Use says that a file takes a name from a module, which is known by the last part of its own name. The name "*" means
// that the file may take any.
type Use struct{ Module, Name string }

var dotted = regexp.MustCompile(`^["'](\w+(?:[.:]\w+)+)["']$`)

// Uses returns the names that a file may take from other modules.
func Uses(lines []Line) map[Use]bool {
	uses := map[Use]bool{}
	last := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	for _, line := range lines {
		for _, i := range line.Imports() {
			if i.Name == "" {
				uses[Use{last(i.Module), "*"}] = true
			} else {
				uses[Use{last(i.Module), i.Name}], uses[Use{i.Name, "*"}] = true, true
			}
		}
		for _, token := range line.Tokens {
			if !IsString(token) || !dotted.MatchString(token) {
				continue
			}
			parts := strings.FieldsFunc(token[1:len(token)-1], func(r rune) bool { return r == '.' || r == ':' })
			for i, name := range parts[1:] {
				uses[Use{parts[i], name}] = true
			}
			uses[Use{parts[len(parts)-1], "*"}] = true
		}
	}
	return uses
}
