package runreport

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/record"
)

// review returns what testdata/reviewer.html finds as it uses each page. One browser serves for all.
func review(t *testing.T, pages map[string]string, hostile string) (got map[string]map[string]any) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, known := pages[r.URL.Path[1:]]; known {
			fmt.Fprint(w, page)
		} else if r.URL.Path == "/" {
			http.ServeFile(w, r, "testdata/reviewer.html")
		} else {
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(),
		"--virtual-time-budget=5000", "--dump-dom", server.URL + "/#" + url.PathEscape(hostile)}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	browser, complaints := exec.CommandContext(t.Context(), "chromium", args...), &strings.Builder{}
	browser.Env, browser.Stderr = append(os.Environ(), "HOME="+t.TempDir()), complaints
	dom, err := browser.Output()
	result := regexp.MustCompile(`<output>(.+)</output>`).FindSubmatch(dom)
	if err != nil || result == nil || json.Unmarshal(result[1], &got) != nil {
		t.Fatalf("chromium, which `make tools` installs: %v\n%s\n%s", err, dom, complaints)
	}
	return got
}

func TestThePageInABrowser(t *testing.T) {
	const hostile = `"'></title></pre></noscript></svg></script><script>top.attacked=1</script><img src=leak onerror="top.attacked=1"><a href=leak>{{.}}`
	run, store := runOf(hostile, 12), record.Store{Dir: t.TempDir()}
	err := store.Begin("id")
	if err == nil {
		run.Files[11].Attempts[0].Transcript, err = store.Attach("id", "a.log", "transcript: "+hostile)
	}
	if err != nil {
		t.Fatal(err)
	}
	run.Files[10].Unproved = nil
	run.Files[10].Diff = diff.Unified("long", nil, []byte(strings.Repeat("line\n", builtLines)))
	page := printed(t, writeHTML, Page{Run: run, Store: store})

	other := nightRun("b/", "2/3")
	other.Ended, other.Why = record.OutOfBudget, "--max-cost is spent"
	merged, err := record.Merge([]record.Named{{Run: nightRun("a/", "1/3")}, {Run: other}})
	if err != nil {
		t.Fatal(err)
	}
	got := review(t, map[string]string{
		"hostile": page,
		"raw":     strings.Replace(page, "<main>", "<main>"+hostile+"</a>", 1), // were escaping ever to fail, the policy would still stop scripts and requests
		"night":   printed(t, writeHTML, Page{Run: nightRun("", "")}),
		"merged":  printed(t, writeHTML, Page{Run: merged}),
	}, hostile)
	if got["failed"] != nil {
		t.Fatal(got["failed"])
	}
	for name, want := range map[string]map[string]any{
		"hostile": {"attacked": false, "styled": true, "fitsAPhone": true, "quoted": true, "foreign": 0, "searched": 3, "folded": 0, "unfolded": 3},
		"raw":     {"attacked": false, "styled": true, "foreign": 3},
		"night": {
			"progress":       "Finished in 12.0s: 4 of 9 files changed, 4 attempts. The edits passed the linter and the type check.",
			"order":          "published review tested proved",
			"first":          "export type Id = unknown",
			"totals":         "5 5 5",
			"marked":         "traded no-var|new prefer-const|new prefer-const",
			"explained":      true,
			"fewTabStops":    true,
			"byRule":         "api.ts: no-any at export type Id = unknown",
			"whereItRemains": "stuck.ts|idle.ts",
			"back":           "api.ts no-any ×",
			"notLanded":      "api.ts: cheat",
			"reloaded":       "API: api.ts",
			"allUnfolded":    true,
			"keptThePlace":   true,
			"rulesFound":     7,
			"focused":        "filler-210",
		},
		"merged": {
			"alert":     "Stopped early: shard 3/3 is missing; shard 2/3: --max-cost is spent",
			"progress":  "Stopped after 12.0s: 8 of 18 files changed, 8 attempts, merged from 2 runs. The edits passed the linter and the type check.",
			"decisions": "2 findings in 2 files",
			"levels":    "812 proved (99%)|4 tested (under 1%)|8 to review (1%)",
			"files":     12,
		},
	} {
		for key, value := range want {
			if fmt.Sprint(got[name][key]) != fmt.Sprint(value) {
				t.Errorf("%s, %s:\ngot  %v\nwant %v", name, key, got[name][key], value)
			}
		}
	}
}
