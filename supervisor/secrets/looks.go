package secrets

import (
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/project"
)

// suspicion is how strongly a name says that its value is a secret.
type suspicion uint8

const (
	harmless suspicion = iota // PASSWORD_FILE, NEXT_PUBLIC_KEY
	neutral                   // STRIPE_LIVE
	possible                  // SECRET_KEY_BASE, CACHE_KEY
	likely                    // PAYMENT_KEY
	certain                   // NPM_TOKEN, PGPASSWORD, apiKey
)

var (
	secretEndings = strings.Fields("secret secrets token password passwd passphrase credential credentials authorization apikey secretkey accesskey privatekey")
	secretWords   = strings.Fields("pass pwd pw pat")
	possibleWords = strings.Fields("key keys tokens auth salt pepper cookie bearer jwt signature webhook dsn")
	secretKeys    = strings.Fields("api secret access private encryption signing master license auth")
	ordinaryKeys  = strings.Fields("cache sort storage partition primary idempotency object project config")
	// A name that ends in one of these is about a secret, or about something else.
	harmlessEndings = strings.Fields("file path dir sock socket host port name user username email id sha hash version type header region bucket issuer audience")
)

func suspect(name string) suspicion {
	words := wordsOf(name)
	if len(words) == 0 {
		return neutral
	}
	last, before := words[len(words)-1], words[max(len(words)-2, 0)]
	secret := func(word string) bool {
		return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }) ||
			slices.Contains(secretWords, word) && name != "PWD"
	}
	switch {
	case slices.Contains(harmlessEndings, last), words[0] == "no", slices.Contains(words, "publishable"):
		return harmless
	case secret(last), last == "key" && slices.Contains(secretKeys, before):
		return certain
	case slices.Contains(words, "public"):
		return harmless
	case last == "auth", last == "key" && !slices.Contains(ordinaryKeys, before):
		return likely
	case slices.ContainsFunc(words, func(word string) bool { return secret(word) || slices.Contains(possibleWords, word) }):
		return possible
	}
	return neutral
}

// wordsOf splits DB_PASSWORD_2, --db-password and dbPassword alike, and drops numbers.
func wordsOf(name string) []string {
	var b strings.Builder
	for i := range len(name) {
		switch c := name[i]; {
		case classOf(c) != upper && classOf(c) != lower:
			b.WriteByte(' ')
		case i > 0 && classOf(c) == upper && classOf(name[i-1]) == lower:
			b.WriteString(" " + name[i:i+1])
		default:
			b.WriteByte(c)
		}
	}
	return strings.Fields(strings.ToLower(b.String()))
}

// fits reports whether a value under such a name is a secret.
func (s suspicion) fits(value string) bool {
	if len(value) < shortest || isPlaceholder(value) || isPlace(value) {
		return false
	}
	mixed := strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
	switch s {
	case certain:
		return true
	case likely:
		return len(value) >= 16 || len(value) >= 8 && mixed
	case possible:
		return len(value) >= shortestPiece && looksRandom(value)
	case neutral, harmless:
	}
	return false
}

// ordinaryValues are settings, and the passwords of a developer's own database. Source is full of them.
var ordinaryValues = strings.Fields(`production development staging testing default enabled disabled required optional undefined
	include same-origin localhost password passwd secret secrets postgres postgresql mariadb mongodb rabbitmq minioadmin
	docker github gitlab bearer 123456 12345678`)

var (
	placeholder = lazyRegexp(`(?i)^\D*(?:example|placeholder)\D*$|^change[_ -]?(?:me|this|it)\D*$|^(?:your|replace)[_ -]\D*$|^<.*>$|^[x*.0_-]+$|[_-]x{8,}$` +
		`|^(?:(?:test|dev|my|dummy|fake|local|api|jwt|secret|token|key|password)[_-]?){1,2}$`)
	reference = lazyRegexp(`\$\{\w+[:}]|^\$\(|^\$[A-Z_]+$|^%\w+%$|^\$?\{\{`) // to a value that stands elsewhere
)

func isPlaceholder(value string) bool {
	return value == Mask || slices.Contains(ordinaryValues, strings.ToLower(value)) || placeholder().MatchString(value) || reference().MatchString(value)
}

// Base64 can start with a slash too, and then looks random.
var (
	pathLike = lazyRegexp(`^(?:~|\.\.?)?(?:/[\w.@ -]+)+/?$|^(?:[\w.@-]+/)+[\w.-]*\.[a-z]{1,4}$|^[\w.-]+\.(?:json|pem|key|ya?ml|[jt]s)$`)
	urlLike  = lazyRegexp(`^[a-z][a-z0-9+.:-]*://`)
)

// isPlace reports whether a value is a path or a URL. A secret in a URL is found by itself.
func isPlace(value string) bool {
	return urlLike().MatchString(value) || pathLike().MatchString(value) && (!looksRandom(value) || strings.Contains(value, ".") || project.Exists(value))
}

// isWord reports whether a value is a short word or number, such as a project's name.
func isWord(value string) bool {
	return len(value) < shortestPiece && (strings.Trim(value, "0123456789") == "" ||
		!strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_. ", r) }))
}

// looksRandom tells "7f3a91c2e8b4" and "qXzRtbWkLp" from "getUserByName" and "node-20-alpine".
// Random text keeps changing between digits, capitals and small letters, and words do not.
func looksRandom(text string) bool {
	characters, runs, digitChanges, caseChanges := 0, 0, 0, 0
	previous := other
	for i := range len(text) {
		class := classOf(text[i])
		switch {
		case class == other:
			characters--
		case previous == other:
			runs++
		case class == previous, previous == upper && class == lower:
		case class == digit || previous == digit:
			runs, digitChanges = runs+1, digitChanges+1
		default:
			runs, caseChanges = runs+1, caseChanges+1
		}
		characters, previous = characters+1, class
	}
	return digitChanges >= 3 && characters < 5*runs || digitChanges+caseChanges >= 3 && characters < 3*runs
}

type class uint8

const (
	other class = iota
	digit
	upper
	lower
)

func classOf(c byte) class {
	switch {
	case '0' <= c && c <= '9':
		return digit
	case 'A' <= c && c <= 'Z':
		return upper
	case 'a' <= c && c <= 'z':
		return lower
	}
	return other
}

func isAlphanumeric(c byte) bool { return classOf(c) != other }
