package config_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"lintburn/supervisor/config"
)

const sample = "agent = \"codex\"\ntimeout = \"90s\"\nshard = \"2/4\"\nmax-cost = 5\nrule = \"a\"\ninstructions = \"\"\"\none\ntwo\"\"\"\n"

func TestAFileFromWindowsReadsTheSame(t *testing.T) {
	want := config.Defaults()
	want.Agent, want.Timeout.Duration, want.Shard, want.MaxCost = "codex", 90*time.Second, config.Shard{Index: 2, Count: 4}, 5
	want.Rules, want.Instructions = config.List{"a"}, "one\ntwo"
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		if got, err := config.Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\njob = 1":           `line 2: unknown key "job"; did you mean "jobs"?`,
		"\n\njobs = \"many\"": "line 3: the value must be a whole number",
		"jobs =\u00a04":       "no-break space",
		"timeout = \"soon\"":  "not a duration",
		"timeout = 300":       "not a duration",
		"shard = \"0/4\"":     "counted from 1",
		"agent = \"gpt\"":     "agent must be",
		"[guidance]\nno-var = \"a\"\ncheck = \"b\"":  "line 3: the option check stands below [guidance]",
		"[guidance]\nmax_cost = 4":                   "the option max_cost stands below [guidance]",
		"[[linter]]\nname = \"a\"\nchecks = [\"b\"]": "the option checks stands below [linter]",
		"attempts = 0":       "at least 1",
		"max-cost = nan":     "cannot be negative",
		"\xff\xfej\x00o\x00": "not UTF-8",
	} {
		if _, err := config.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEachFileIsInOneShard(t *testing.T) {
	var got strings.Builder
	for i := range 12 {
		for index := 1; index <= 4; index++ {
			if (config.Shard{Index: index, Count: 4}).Has(fmt.Sprintf("src/f%d.ts", i)) {
				fmt.Fprint(&got, index)
			}
		}
	}
	// Jobs that run different releases must still agree.
	if want := "211113121431"; got.String() != want {
		t.Errorf("got %s, want %s", &got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, text []byte) {
		if options, _ := config.Parse(text); options.Validate() != nil {
			t.Errorf("invalid options came through: %v", options.Validate())
		}
	})
}
