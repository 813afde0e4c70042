package owners

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func expect(t *testing.T, o *Owners, want map[string]string) {
	t.Helper()
	for file, owners := range want {
		if got := strings.Join(o.Of(file), " "); got != owners {
			t.Errorf("%s belongs to %q, want %q", file, got, owners)
		}
	}
}

func TestGitHubsRules(t *testing.T) {
	text := "\uFEFF# who\n* @all\n*.css @style # not @them\n/web/ @b @a\n/web/free\nguide/* g@example.com\ncache/ @cache\n" +
		"**/logs @logs\napp/[id]/ @routes\n[slug]/page.tsx @slug\n!web/a.js @nobody\nmy\\ files/ @spaces\n"
	expect(t, Parse([]byte(strings.ReplaceAll(text, "\n", "\r\n")), false), map[string]string{
		"a.js": "@all", "x/y/a.css": "@style", "web/a.css": "@a @b", "web/a.js": "@a @b", "x/web/a.js": "@all", "web/free/a.js": "",
		"guide/a.js": "g@example.com", "guide/deep/a.js": "@all", "x/guide/a.js": "@all", "x/cache/y/a.js": "@cache", "cache": "@all",
		"x/logs/a.js": "@logs", "app/[id]/page.tsx": "@routes", "app/i/page.tsx": "@all", "[slug]/page.tsx": "@slug", "my files/a.js": "@spaces",
	})
}

func TestGitLabsSections(t *testing.T) {
	text := "* @all\n!*.lock\n[Front end][2] @web\nweb/\nweb/pay.js @pay\n^[Data]\ndb/schema/ @@maintainer\n[FRONT END]\nweb/old/ @old\n" +
		"[Generated] @gen\n!gen/kept.js\ngen/\n"
	expect(t, Parse([]byte(text), false), map[string]string{
		"a.js": "@all", "a.lock": "", "web/a.js": "@all @web", "web/pay.js": "@all @pay", "web/old/a.js": "@all @old",
		"x/db/schema/a.js": "@@maintainer @all", "gen/a.js": "@all @gen", "gen/kept.js": "@all",
	})
}

func TestTheFirstPlaceCounts(t *testing.T) {
	root := t.TempDir()
	if _, err := Load(root); err == nil {
		t.Error("a project with no file has owners")
	}
	for _, place := range []string{".gitlab", "docs", ".", ".github"} {
		if err := os.MkdirAll(filepath.Join(root, place), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, place, "CODEOWNERS"), []byte("* @"+place), 0o600); err != nil {
			t.Fatal(err)
		}
		o, err := Load(root)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, o, map[string]string{"a.js": "@" + place})
	}
}
