package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lintburn/supervisor/secrets"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// All values here are made up. Those with a shape are put together, so that no scanner reports this file.
const (
	value   = "made-up-7f3a91c2e8b4"
	phrase  = "correct horse/battery&staple"
	keyLine = "MIIEvQIBADANBgkq7hkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cK"
	key     = "-----BEGIN " + "PRIVATE KEY-----\n" + keyLine + "\nj2Mz+fY/yj4XbR5o==\n-----END PRIVATE KEY-----"
)

var github = "ghp" + "_" + strings.Repeat("a1B2", 9)

func knowing(list []secrets.Secret) *secrets.Set {
	set := new(secrets.Set)
	set.Add(func() []secrets.Secret { return list })
	return set
}

// masked writes the mask as a star.
func masked(set *secrets.Set, text string) string {
	return strings.ReplaceAll(set.Redact(text), secrets.Mask, "*")
}

func TestWhichVariablesAreSecret(t *testing.T) {
	for _, pair := range []string{"NPM_TOKEN=" + value, "PGPASSWORD=hunter2", "apiKey=abcdefgh", "PAYMENT_KEY=" + phrase, "SECRET_KEY_BASE=" + value,
		"MYSQL_PWD=swordfish", "DB_PASS_2=s3cr3t!", "ANYTHING=" + github, "AWS_SECRET_ACCESS_KEY=/Jalr8UtnFEMI/K7MDENG/bPx9fiCYzq4",
		"npm_config__auth=dXNlcjpwYXNzd29yZDEyMw=="} {
		name, secret, _ := strings.Cut(pair, "=")
		if got := masked(knowing(secrets.InEnv([]string{pair})), "got "+secret+"."); got != "got *." {
			t.Errorf("%s: %s", pair, got)
		}
		if got := secrets.EnvNames([]string{pair, "HOME=/root"}); !slices.Equal(got, []string{name}) {
			t.Errorf("%s: the names are %q", pair, got)
		}
	}
	for _, pair := range []string{"NODE_ENV=production", "SECRET_ENV=production", "PWD=/home/a/project", "OLDPWD=/home/a", "PORT=543210",
		"SSH_AUTH_SOCK=/tmp/ssh-X4f9a2Kq1z/agent.12", "TOKEN_URL=https://login.test/oauth/token", "GITHUB_SHA=7f3a91c2e8b47f3a91c2e8b47f3a91c2",
		"GOOGLE_APPLICATION_CREDENTIALS=keys/sa.json", "POSTGRES_PASSWORD=postgres", "API_KEY=your-api-key-here", "CACHE_KEY=user-profile-cache-v2",
		"AUTH_PROVIDER=credentials", "NEXT_PUBLIC_MAPS_KEY=" + value, "PASSWORD_FILE=passwords", "TOKEN_EXPIRY=30days", "MAX_TOKENS=200000",
		"GIT_AUTHOR_NAME=Pat Smith", "JWT_SECRET=secret", "SORT_KEY=created_at", "GIT_CONFIG_KEY_0=safe.directory", "REDIS_URL=redis://localhost:6379/0",
		"GIT_ASKPASS=/usr/bin/askpass", "KEY=theme-mode", "CI_COMMIT_TITLE=token: authentication is renewed"} {
		if found := secrets.InEnv([]string{pair}); found != nil {
			t.Errorf("%s: %q", pair, found)
		}
	}
}

func TestSecretsWithinValuesAndCommands(t *testing.T) {
	for _, form := range []string{"postgres://app:%@db.test/app", "https://h.test/a?x=1&access_token=%&y=2", "Server=db;Password=%;User=a",
		"NPM_TOKEN=% npm test", "--check=NPM_TOKEN=% true", `sh -c "API_KEY='%' x"`, `sh -c "API_KEY=\"%\" x"`, "tool --verbose --api-key % a", "tool --password=%",
		`curl -H "Authorization: Bearer %"`, "curl -H 'x-api-key: %'", "curl -u me:% h", "mysql -uroot -p% db", `{"env": {"AUTH_TOKEN": "%"}, "type": "service"}`,
		`-c model_providers.own.experimental_bearer_token="%"`} {
		line := strings.ReplaceAll(form, "%", value)
		for _, found := range [][]secrets.Secret{secrets.InCommand(line, ""), secrets.InEnv([]string{"X=" + line})} {
			if got, want := masked(knowing(found), line+" "+value), strings.ReplaceAll(form, "%", "*")+" *"; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
	for _, line := range []string{"NODE_ENV=production npm run test:secret --silent", "lintburn fix --max-tokens 500000 --rule no-secret src/a.ts", "TOKEN=$OTHER x",
		"jest --no-auth integration --pass-with-no-tests unittests", "tool --token --verbose", "tool --key ./keys/a.pem", "vite --open http://localhost:3000/@vite/client"} {
		if found := secrets.InCommand(line, ""); found != nil {
			t.Errorf("%s: %q", line, found)
		}
	}
}

func TestDotenv(t *testing.T) {
	set := knowing(secrets.InFile(".env", []byte("\ufeffA_TOKEN=first-of-them # ours\r\nexport B_SECRET = 'two words'\r\n# OLD_KEY="+value+"\r\n"+
		"PEM=\""+key+"\"\nSTRIPE_LIVE=q7Xz2Rt9bWk4Lp0Ya8Vc\nC_PASSWORD=\"a\\\"b#c d\"\nDB=mysql://a:p%40ss%2Fword@h/db\nMODE=production\n# Token: generated\n"+
		"APP_ID=7f3a91c2e8b4aa7f3a91bb\nHOOK_WEBHOOK=https://h.test/in/Zk3Yq8Wm1Xn6Vb2Tc9Rd\n//registry.test/:_authToken=npm-own-value\n")))
	for _, secret := range []string{"first-of-them", "two words", value, keyLine, "q7Xz2Rt9bWk4Lp0Ya8Vc", `a"b#c d`, "p@ss/word", "Zk3Yq8Wm1Xn6Vb2Tc9Rd", "npm-own-value"} {
		if got := masked(set, "<"+secret+">"); got != "<*>" {
			t.Errorf("%s: %s", secret, got)
		}
	}
	if text := "production, generated, ours, https://h.test/in/, -----END PRIVATE KEY-----"; set.Redact(text) != text {
		t.Errorf("got %s", masked(set, text))
	}
}

func TestSpellingsAndParts(t *testing.T) {
	set := knowing(secrets.InEnv([]string{"A_TOKEN=" + value, "B_PASSWORD=" + phrase, "C_PASSWORD=myshop", "D_SECRET=" + key}))
	for text, want := range map[string]string{
		"?p=" + url.QueryEscape(phrase) + "&q":              "?p=*&q",
		`"correct horse/battery\u0026staple"`:               `"*"`,
		base64.StdEncoding.EncodeToString([]byte(phrase)):   "*",
		"made-up-\x1b[31m7f3a\x1b[0m91c2e8b4 \x1b[1mx":      "* \x1b[1mx",
		`correct \x1b[7mhorse\x1b[27m/battery&staple`:       "*",
		"said: correct horse/bat…":                          "said: *…",
		"correct ho\n[900 bytes left out]\ny&staple and on": "*\n[900 bytes left out]\n* and on",
		"it ends made-up-7f3a91":                            "it ends *",
		"a correct horse, made-up-words":                    "a correct horse, made-up-words",
		"+" + keyLine + "\n+j2Mz+fY/yj4XbR5o==\n":           "+*\n+*\n",
		key: "*\n*\n*\n*",
		"denied for myshop. See apps/myshop/a.ts and myshop.js": "denied for *. See apps/myshop/a.ts and myshop.js",
	} {
		if got := masked(set, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := set.Redact(base64.StdEncoding.EncodeToString([]byte(user + phrase + "\n"))); len(got) > len(secrets.Mask)+12 {
			t.Errorf("%s: %s", user, got)
		}
	}
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"use " + github + ", or \\n" + github:            "use *, or \\n*",
		"AKIA" + "Q7XZ2RT9BWK4LP0Y sk-" + "ant-" + value: "* *",
		"redis://:p@ssw0rd@h:1/0":                        "redis://:*@h:1/0",
		"amqp://guest:guest@h, https://a:b/c+d@h":        "amqp://guest:*@h, https://a:*@h",
		"Bearer " + value + ", Bearer authentication":    "Bearer *, Bearer authentication",
		strings.ReplaceAll(key, "\n", `\n`):              "-----BEGIN " + `PRIVATE KEY-----\n*\n*\n-----END PRIVATE KEY-----`,
	} {
		if got := masked(new(secrets.Set), text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"http://localhost:3000/@vite/client", "ssh://git@h.test:22/a", "postgres://a:${password}@h", "https://h.test/a:b@c",
		"npm_config_user_agent_of_this_very_long_name", "task-1234567890abcdefghijklmn", "sk-fading-circle-with-a-long-name", "http://[::1]:80/@a",
		"'-----BEGIN " + "PRIVATE KEY-----' + body", "https://unpkg.com/a@1.0.0"} {
		if got := masked(new(secrets.Set), text); got != text {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestJSONStaysValidAndLosesTheSecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z]7[ -~é\n]{10,30}[a-z]`).Draw(t, "secret")
		around := rapid.StringMatching(`["\\ \n{}:,]{0,4}`)
		set := knowing([]secrets.Secret{{Value: secret}, {Value: "123456789012"}})
		type record struct {
			Text   string
			Number int
		}
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		text, _ := json.Marshal([]record{{before, 1}, {before + secret + after, 123456789012}})
		var got []record
		if err := json.Unmarshal(set.RedactJSON(text), &got); err != nil || got[0].Text != before || got[1].Number != 123456789012 {
			t.Fatalf("%v: %v", err, got)
		}
		if rest := strings.ReplaceAll(got[1].Text, secrets.Mask, ""); strings.Trim(rest, "\"\\ \n{}:,") != "" || set.Redact(got[1].Text) != got[1].Text {
			t.Fatalf("got %q", got[1].Text)
		}
	})
}

func TestRefusal(t *testing.T) {
	set := knowing(secrets.InFile(".env", []byte("PAYMENT_KEY="+value+"\nQUOTED_SECRET=\"it's-a-long-one\"\nDB_PASSWORD=myshop\nMODE=production\nPORT=3000\n")))
	for _, c := range []struct{ before, after, says string }{
		{"a", "a\nk = '" + value + "'", "line 2 (PAYMENT_KEY in .env)"},
		{"a", "k = 'made-up-' + '7f3a91c2e8b4'", "PAYMENT_KEY"},
		{"a", "atob('" + base64.StdEncoding.EncodeToString([]byte(value)) + "')", "PAYMENT_KEY"},
		{"a", github, "a GitHub token"},
		{"a", "postgres://app:n3w-passw0rd@h", "a password in a URL"},
		{"var k = '" + value + "'", "const k = '" + secrets.Mask + "'", "only stands for"},
		{"var k = '" + value + "'", "const k = '" + value + "', l = '" + value + "'", ""},
		{`"it's-a-long-one"`, `'it\'s-a-long-one'`, ""},
		{"var t = " + github, "const t = " + github, ""},
		{"'" + secrets.Mask + "'", `"` + secrets.Mask + `"`, ""},
		{"a", "mode = 'production', port = 3000, name = 'myshop', url = 'postgres://user:password@localhost'", ""},
	} {
		got := set.Refusal([]byte(c.before), []byte(c.after))
		if !strings.Contains(got, c.says) || c.says == "" && got != "" || strings.Contains(got, value) {
			t.Errorf("%q: got %q", c.after, got)
		}
	}
}

func FuzzRedact(f *testing.F) {
	set := knowing(secrets.InEnv([]string{"A_TOKEN=" + value}))
	f.Add("a://b:c@d \x1b[1m" + value + "\n" + key)
	f.Fuzz(func(t *testing.T, text string) {
		secrets.InFile(".env", []byte(text))
		set.RedactJSON([]byte(text))
		if got := set.Redact(text); strings.Contains(got, value) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("got %q", got)
		}
	})
}
