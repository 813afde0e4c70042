package secrets

import (
	"regexp"
	"strings"
)

// shape is a kind of token that its issuer has made easy to recognise.
type shape struct {
	name     string
	prefixes []string
	rest     func() *regexp.Regexp
}

func token(name, prefixes, rest string) shape {
	return shape{name, strings.Fields(prefixes), lazyRegexp(`^(?:` + rest + `)`)}
}

var shapes = []shape{
	token("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", `[[:alnum:]]{30,}`),
	token("a GitHub token", "github_pat_", `\w{40,}`),
	token("a GitLab token", "glpat- gldt- glrt- glcbt- glptt-", `[\w-]{20,}(?:\.\w+)*`),
	token("an npm token", "npm_", `[[:alnum:]]{30,}`),
	token("a PyPI token", "pypi-AgE", `[\w-]{40,}`),
	token("an API key", "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", `[\w-]{16,}`),
	token("an API key", "sk-", `[[:alnum:]]{20,}`),
	token("a Hugging Face token", "hf_", `[[:alnum:]]{34,}`),
	token("a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", `[[:alnum:]]{16,}`),
	token("an AWS access key", "AKIA ASIA", `[A-Z0-9]{16}\b`),
	token("a Google key", "AIza", `[\w-]{35}`),
	token("a Google token", "ya29. GOCSPX-", `[\w-]{24,}`),
	token("a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", `\d[[:alnum:]-]{15,}`),
	token("a Slack webhook", "hooks.slack.com/services/", `T\w+/B\w+/\w{20,}`),
	token("a SendGrid key", "SG.", `[\w-]{22}\.[\w-]{43}`),
	token("a DigitalOcean token", "dop_v1_ doo_v1_", `[[:xdigit:]]{64}`),
	token("a Shopify token", "shpat_ shpss_ shpca_", `[[:xdigit:]]{32}`),
	token("a Docker token", "dckr_pat_", `[\w-]{24,}`),
	token("a Vault token", "hvs.", `[\w-]{60,}`),
	token("an age key", "AGE-SECRET-KEY-1", `[A-Z0-9]{58}`),
	token("a JSON web token", "eyJ", `[[:alnum:]]{8,}\.eyJ[\w-]{4,}\.[\w-]{16,}`),
}

// contexts are what stands before a secret that has no shape of its own. Each reader gets the
// offset after its prefix.
var contexts = []struct {
	prefix string
	read   func(text string, at int) []match
}{
	{"://", urlPassword},
	{"PRIVATE KEY", privateKey},
	{"Bearer ", bearerToken},
}

// shapeStarts has the first two bytes of every prefix.
var shapeStarts = func() (starts [1 << 16]bool) {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			starts[uint16(prefix[0])<<8|uint16(prefix[1])] = true
		}
	}
	for _, c := range contexts {
		starts[uint16(c.prefix[0])<<8|uint16(c.prefix[1])] = true
	}
	return starts
}()

// shapesAt returns the secret that starts at an offset, or that what starts there leads up to.
func shapesAt(text string, at int) []match {
	for _, c := range contexts {
		if strings.HasPrefix(text[at:], c.prefix) {
			return c.read(text, at+len(c.prefix))
		}
	}
	if at > 0 && isAlphanumeric(text[at-1]) && !endsInEscape(text[:at]) {
		return nil
	}
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			if rest, ok := strings.CutPrefix(text[at:], prefix); ok {
				if length := len(s.rest().FindString(rest)); length > 0 {
					return []match{shaped(text, at, at+len(prefix)+length, s.name)}
				}
			}
		}
	}
	return nil
}

// endsInEscape reports whether the last letter or digit is that of `\n` or `%3D`.
func endsInEscape(text string) bool {
	return len(text) >= 2 && text[len(text)-2] == '\\' || len(text) >= 3 && text[len(text)-3] == '%'
}

func shaped(text string, start, end int, name string) match {
	value := text[start:end]
	return match{start: start, end: end, secret: &Secret{value, name}, whole: true, commonplace: isWord(value) || isPlaceholder(value)}
}

// userinfo captures a password. People leave "@" and "/" in one unescaped.
var userinfo = lazyRegexp(`^[^\s:/?#\[\]"'<>` + "`" + `]*:([^\s@"'<>` + "`" + `]+(?:@[^\s/@"'<>,` + "`" + `]+)*)@[\w\[$%{]`)

// notPassword matches a port with the path after it, and what a program fills in later.
var notPassword = lazyRegexp(`^\d*/|^\d+[?#,;]|\$\{|\$\(|^\$[A-Za-z_]+$|^\{.*\}$|^%[sv]$|^\*+$`)

func urlPassword(text string, at int) []match {
	rest := text[at:min(at+512, len(text))]
	if end := strings.IndexAny(rest, " \n"); end >= 0 {
		rest = rest[:end]
	}
	if !strings.Contains(rest, "@") { // as in nearly every URL
		return nil
	}
	found := userinfo().FindStringSubmatchIndex(rest)
	if found == nil || notPassword().MatchString(rest[found[2]:found[3]]) || rest[found[2]:found[3]] == Mask {
		return nil
	}
	return []match{shaped(text, at+found[2], at+found[3], "a password in a URL")}
}

// keyLine captures the next line of a key, after whatever a diff, a log or a string puts between lines.
var keyLine = lazyRegexp(`^(?:\\[nr]|[\s"',|>+` + "`" + `]|\n-|[\w-]+: .*\n)+([A-Za-z0-9+/]+=*)`)

func privateKey(text string, at int) (lines []match) {
	rest, isHeader := strings.CutPrefix(strings.TrimPrefix(text[at:], " BLOCK"), "-----")
	if !isHeader || !strings.Contains(text[max(at-32, 0):at], "BEGIN") {
		return nil
	}
	for at = len(text) - len(rest); ; {
		found := keyLine().FindStringSubmatchIndex(text[at:])
		if found == nil {
			return lines
		}
		start, end := at+found[2], at+found[3]
		full := end-start >= 40
		if full || lines != nil && (text[end-1] == '=' || strings.Contains(text[end:min(end+24, len(text))], "-----END")) {
			lines = append(lines, shaped(text, start, end, "a private key"))
		}
		at = end
		if !full {
			return lines
		}
	}
}

var bearer = lazyRegexp(`^[\w.~+/-]{16,}=*`)

func bearerToken(text string, at int) []match {
	if value := bearer().FindString(text[at:]); looksRandom(value) {
		return []match{shaped(text, at, at+len(value), "a bearer token")}
	}
	return nil
}
