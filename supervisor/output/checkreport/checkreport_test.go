package checkreport

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
)

var awkward = Report{Files: 2, Baseline: true, Accepted: 5, AcceptedRules: 1, Version: "1.2.3",
	Findings: []findings.Finding{
		{Rule: "one-lock-file", Message: "Two lock files.", Severity: findings.Info},
		{File: "::a, b%/[é]#.ts", Line: 2, Column: 3, Rule: "x:y", Message: "100%\n::stop-commands::\x1b[2J\xff", Severity: findings.Warning, URL: "not a URL"},
		{File: "b.ts", Rule: "filename-case", Severity: findings.Error},
		{File: "b.ts", Line: 4, Column: 9, Rule: "curly", Message: "Add braces.", Severity: findings.Error, URL: "https://example.com/curly", Fix: findings.SafeFix},
	},
	FixCommand: func(f findings.Finding) []string {
		if f.Fix != findings.SafeFix {
			return nil
		}
		return []string{"fix", "--rule", f.Rule, "./" + f.File}
	},
}

func printed(t *testing.T, name string, r Report) string {
	t.Helper()
	var out bytes.Buffer
	stream := output.NewStream(&out)
	for _, format := range Formats {
		if format.Name == name {
			if err := errors.Join(format.Write(stream, r), stream.Flush()); err != nil {
				t.Fatal(err)
			}
		}
	}
	return out.String()
}

func TestSARIFIsValid(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("../../../testdata/tools/schemas/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
	if err != nil {
		t.Fatalf("%v; `make tools` installs the schema", err)
	}
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(log)
	}
	text := printed(t, "sarif", awkward)
	var cut bytes.Buffer
	if err := encode(&cut, newSARIF(awkward, 1)); err != nil {
		t.Fatal(err)
	}
	for _, valid := range []string{text, printed(t, "sarif", Report{}), cut.String()} {
		if err := validate(valid); err != nil {
			t.Errorf("%v\n%s", err, valid)
		}
	}
	if validate(strings.Replace(text, `"level":"note"`, `"level":"info"`, 1)) == nil {
		t.Error("the schema accepts a level that SARIF does not have")
	}
	if want := `"uri":"./::a,%20b%25/%5B%C3%A9%5D%23.ts"`; !strings.Contains(text, want) {
		t.Errorf("no %s in %s", want, text)
	}
}

func TestSARIFKeepsGitHubsLimits(t *testing.T) {
	r := Report{Configs: map[string]string{"alint": ".alint.yml"}}
	for line := range mostResults {
		r.Findings = append(r.Findings, findings.Finding{File: "a.ts", Line: line + 1, Rule: "curly", Severity: findings.Warning})
	}
	r.Findings = append(r.Findings, findings.Finding{File: "z.ts", Rule: "last", Severity: findings.Error},
		findings.Finding{Linter: "alint", Rule: strings.Repeat("é", 300), Severity: findings.Error})
	text := printed(t, "sarif", r)
	for part, want := range map[string]int{`"ruleId"`: 25_000, `"region"`: 25_000, `"startLine":0`: 0, `"ruleId":"last"`: 1, `"uri":".alint.yml"`: 1,
		`"ruleId":"` + strings.Repeat("é", 255) + `"`: 1, "the 25,000 most severe of 25,002 findings": 1} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%d times %s, want %d", got, part, want)
		}
	}

	noise, random := make([]byte, 1<<20), rand.NewChaCha8([32]byte{})
	r.Findings = r.Findings[:8]
	for i := range r.Findings {
		_, _ = random.Read(noise)
		r.Findings[i].Message = base64.StdEncoding.EncodeToString(noise)
	}
	var out bytes.Buffer
	if err := writeSARIF(&out, r); err != nil || strings.Count(out.String(), `"ruleId"`) != 6 {
		t.Errorf("%v; %d results of 1 MiB each, want 6", err, strings.Count(out.String(), `"ruleId"`))
	}
}

func TestGitHubEscapes(t *testing.T) {
	want := `::notice title=one-lock-file::Two lock files.
::warning file=%3A%3Aa%2C b%25/[é]#.ts,line=2,col=3,title=x%3Ay::100%25%0A::stop-commands::\x1b[2J` + "\ufffd" + `
::error file=b.ts,title=filename-case::
::error file=b.ts,line=4,col=9,title=curly::Add braces.
4 new findings in 2 of 2 files; the baseline accepts 5 older ones.
`
	if got := printed(t, "github", awkward); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestTextStaysText(t *testing.T) {
	if got := printed(t, "text", awkward); strings.Contains(got, "\x1b") || strings.Contains(got, "\n::") || !strings.Contains(got, "stop-commands") {
		t.Errorf("got %q", got)
	}
}

func TestAgentFormat(t *testing.T) {
	r := awkward
	r.Findings = []findings.Finding{r.Findings[0], r.Findings[3]}
	want := `{"schema_version":1,"format":"agent","summary":{"total_violations":2,"by_severity":{"error":1,"warning":0,"info":1},` +
		`"fixable_violations":1,"passing_rules":1,"failing_rules":2},"violations":[` +
		`{"rule_id":"one-lock-file","severity":"info","human_message":"Two lock files.","agent_instruction":"info: Two lock files. To resolve: ` +
		`this rule is about the repository and not one file, so change the repository to meet it.","fix_available":false},` +
		`{"rule_id":"curly","severity":"error","file":"b.ts","line":4,"column":9,"human_message":"Add braces.","agent_instruction":` +
		"\"error: Add braces. To resolve: edit b.ts:4:9 — or run `lintburn fix --rule curly ./b.ts` to apply the auto-fix. " +
		`See https://example.com/curly for the policy this rule enforces.","fix_available":true,` +
		`"fix_command":["fix","--rule","curly","./b.ts"],"policy_url":"https://example.com/curly"}]}` + "\n"
	if got := printed(t, "agent", r); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestJSONListsAreNeverNull(t *testing.T) {
	for _, name := range []string{"json", "sarif", "agent"} {
		if got := printed(t, name, Report{}); strings.Contains(got, "null") || !json.Valid([]byte(got)) || !json.Valid([]byte(printed(t, name, awkward))) {
			t.Errorf("%s: %s", name, got)
		}
	}
}
