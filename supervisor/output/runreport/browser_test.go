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

// seen is what testdata/reviewer.html finds as it uses a page.
type seen struct {
	Attacked, Styled, FitsAPhone, Quoted bool
	Foreign                              int // elements that the template does not have
	Files, Searched, ByRule, NotLanded   int
	LinesFolded, LinesUnfolded           int // of the last file's diff
}

func review(t *testing.T, page, hostile string) (got seen) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/reviewer.html")
		case "/report":
			fmt.Fprint(w, page)
		default:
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
	run.Files[0].Attempts = run.Files[0].Attempts[1:]
	run.Files[10].Diff = diff.Unified("long", nil, []byte(strings.Repeat("line\n", builtLines)))
	page := printed(t, writeHTML, Page{Run: run, Store: store})

	want := seen{Styled: true, FitsAPhone: true, Quoted: true, Files: 12, Searched: 3, ByRule: 1, NotLanded: 11, LinesUnfolded: 3}
	if got := review(t, page, hostile); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	// Were escaping ever to fail, the policy would still stop scripts and requests.
	want.Foreign = 3
	if got := review(t, strings.Replace(page, "<main>", "<main>"+hostile+"</a>", 1), hostile); got != want {
		t.Errorf("with raw markup: got  %+v\nwant %+v", got, want)
	}
}
