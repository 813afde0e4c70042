package secrets

import (
	"net/url"
	"slices"
	"strings"

	"lintburn/supervisor/source"
)

// InEnv returns the secrets among NAME=VALUE pairs.
func InEnv(environ []string) []Secret {
	var found []Secret
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		found = append(found, inValue(name, value, "$"+name)...)
	}
	return found
}

// EnvNames returns the names of the variables that hold a secret, sorted. A name such as
// NPM_TOKEN counts even with a value that is too short or too ordinary to mask.
func EnvNames(environ []string) []string {
	var names []string
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && (suspect(name) == certain || len(inValue(name, value, "")) > 0 || len(noValues.scan(value)) > 0) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inValue returns a named value if it is a secret, and the secrets within it.
func inValue(name, value, origin string) []Secret {
	value = strings.TrimSpace(value)
	if len(value) < shortest {
		return nil
	}
	var found []Secret
	if scheme, credentials, ok := strings.Cut(value, " "); ok && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		value = credentials
	}
	// The fields of JSON are judged one by one, since most are ordinary.
	if suspect(name).fits(value) && !strings.HasPrefix(value, `{"`) && !strings.HasPrefix(value, "{\n") {
		found = append(found, Secret{value, origin})
	}
	if urlLike().MatchString(value) && suspect(name) >= possible { // a webhook or a DSN has its secret for a path or a user
		for _, part := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/@:?&=", r) }) {
			if len(part) >= 20 && looksRandom(part) && !strings.Contains(part, ".") {
				found = append(found, Secret{part, origin})
			}
		}
	}
	return append(found, InCommand(value, origin)...)
}

// byShape returns the secrets that have a shape, so that their parts and other spellings are known too.
func byShape(text, origin string) []Secret {
	var found []Secret
	for _, m := range noValues.scan(text) {
		value := m.secret.Value
		if len(value) < shortest || isPlaceholder(value) {
			continue
		}
		found = append(found, Secret{value, origin})
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			found = append(found, Secret{decoded, origin})
		}
	}
	return found
}

var noValues index

// named captures the name before a value: NAME=, "name":, Header: or --flag and a space.
var named = lazyRegexp(`([\w.-]+)\\?["']?[ \t]*[=:][ \t]*|(?:^|[\s"'=])(--?[A-Za-z][\w-]*)[ \t]+`)

// wordAfter captures a quoted or a bare value.
var wordAfter = lazyRegexp(`^(?i:(?:bearer|basic|token) +)?(?:"((?:\\.|[^"\\])*)"|'([^']*)'|\\?["']?([^\s"'\\;&|]+))`)

// ownSyntax captures the passwords that curl, mysql and .netrc take with no telling name.
var ownSyntax = lazyRegexp(`(?:^|\s)(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)|\b(?:mysql\w*|sshpass|docker login)\b.* -p ?["']?([^\s"']+)` +
	`|\bredis-cli\b.* -a ["']?([^\s"']+)|(?m:^\s*|\blogin\s+\S+\s+)password[ \t]+([^\s=:]\S*)`)

// InCommand returns the secrets in a command line: in its assignments, flags, headers and URLs.
// The line may hold other lines in quotes, to any depth.
func InCommand(line, origin string) []Secret {
	found := byShape(line, origin)
	if !strings.ContainsAny(line, "=: ") {
		return found
	}
	for at := 0; ; {
		name := named().FindStringSubmatchIndex(line[at:])
		if name == nil {
			break
		}
		s := suspect(captured(line[at:], name))
		at += name[1]
		if s < possible {
			continue
		}
		word := wordAfter().FindStringSubmatchIndex(line[at:])
		value := captured(line[at:], word)
		if word != nil && word[2] >= 0 {
			value = unquote(`"` + value + `"`)
		}
		// A commit's subject, such as "token: refreshing", is in the environment of many CI jobs.
		prose := strings.HasSuffix(line[:at], ": ") && word != nil && word[1] == len(value) && !looksRandom(value) && !strings.ContainsAny(value, "0123456789")
		if !prose && !strings.HasPrefix(value, "-") && !strings.HasPrefix(value, "$") && s.fits(value) {
			found = append(found, Secret{value, origin})
		}
	}
	for _, groups := range ownSyntax().FindAllStringSubmatchIndex(line, -1) {
		if value := captured(line, groups); certain.fits(value) {
			found = append(found, Secret{value, origin})
		}
	}
	return found
}

// captured returns the first group that took part in a match.
func captured(text string, groups []int) string {
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return text[groups[i]:groups[i+1]]
		}
	}
	return ""
}

// assignment captures a name and a value of a .env file, also one that is commented out. An .npmrc,
// an INI file and most of YAML and JSON read the same way.
var assignment = lazyRegexp(`(?m)^[ \t#]*(?:export[ \t]+)?(?:\S*:)??"?([\w.-]+)"?[ \t]*[=:][ \t]*("(?:\\.|[^"\\])*"|'[^']*'|` + "`[^`]*`" + `|.*)`)

// InFile returns the secrets in the text of a file that is kept out of git, such as a .env.
func InFile(name string, text []byte) []Secret {
	plain := string(source.Plain(text))
	found := InCommand(plain, "a value in "+name)
	var assigned []Secret
	for _, line := range assignment().FindAllStringSubmatch(plain, -1) {
		if strings.HasPrefix(strings.TrimSpace(line[0]), "#") && !strings.Contains(line[0], "=") { // a remark
			continue
		}
		origin := line[1] + " in " + name
		for _, value := range readings(strings.TrimSpace(line[2])) {
			assigned = append(assigned, inValue(line[1], value, origin)...)
			// Here, unlike in the environment, a long random value is no commit or session id.
			if suspect(line[1]) == neutral && len(value) >= 20 && !strings.Contains(value, " ") && possible.fits(value) {
				assigned = append(assigned, Secret{value, origin})
			}
		}
	}
	if bare := strings.TrimSpace(plain); !strings.ContainsAny(strings.TrimRight(bare, "="), "=: \n") && certain.fits(bare) { // as in master.key
		found = append(found, Secret{bare, name})
	}
	return append(assigned, found...)
}

// readings returns what a value may mean, since loaders disagree on escapes and comments.
func readings(value string) []string {
	if len(value) >= 2 && strings.ContainsRune("\"'`", rune(value[0])) && value[len(value)-1] == value[0] {
		inner := value[1 : len(value)-1]
		return []string{inner, strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`, `\\`, `\`, `\$`, "$").Replace(inner)}
	}
	spaced, _, _ := strings.Cut(value, " #")
	tight, _, _ := strings.Cut(value, "#")
	return []string{strings.TrimSpace(spaced), strings.TrimSpace(tight)}
}
