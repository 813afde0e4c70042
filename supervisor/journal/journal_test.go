package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lintburn/supervisor/source"
)

// site is a project of one file, and a run's folder.
type site struct {
	*testing.T
	dir, root string
}

func newSite(t *testing.T, text string) site {
	s := site{t, t.TempDir(), t.TempDir()}
	s.save(text)
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path() string     { return filepath.Join(s.root, "a") }
func (s site) save(text string) { s.must(os.WriteFile(s.path(), []byte(text), 0o600)) }

func (s site) want(text string) {
	s.Helper()
	if got, _ := os.ReadFile(s.path()); string(got) != text {
		s.Errorf("the file holds %q, want %q", got, text)
	}
}

func (s site) publish(edits []source.Edit) (map[string]bool, error) {
	published := map[string]bool{}
	for _, e := range edits {
		if e.Path == "a" && source.Holds(s.path(), e.Old) {
			s.save(string(e.New))
			published[e.Path] = true
		}
	}
	return published, nil
}

// record notes edits, each written as "old>new".
func (s site) record(edits ...string) {
	j := New(s.dir, s.root)
	defer j.Close()
	for _, e := range edits {
		old, next, _ := strings.Cut(e, ">")
		s.must(j.Record([]source.Edit{{Path: "a", Old: []byte(old), New: []byte(next)}}))
	}
}

func TestAChainOfEditsKeepsOneText(t *testing.T) {
	s := newSite(t, "three")
	s.record("user>one", "one>two", "two>three")
	if text, _ := os.ReadFile(filepath.Join(s.dir, fileName)); strings.Count(string(text), `"text"`) != 1 {
		t.Errorf("the journal is\n%s", text)
	}
	_, _, err := Undo(s.dir, s.root, s.publish)
	s.must(err)
	s.want("user")
}

func TestUndo(t *testing.T) {
	for name, c := range map[string]struct {
		edits     []string
		now, want string
		changed   bool
	}{
		"two edits":                      {[]string{"user>one", "one>two"}, "two", "user", false},
		"killed before the second":       {[]string{"user>one", "one>two"}, "one", "user", false},
		"killed before the first":        {[]string{"user>one"}, "user", "user", false},
		"saved between the two":          {[]string{"user>one", "saved>two"}, "two", "saved", false},
		"saved since":                    {[]string{"user>one"}, "saved", "saved", true},
		"the user's version was as ours": {[]string{"user>one", "user>two"}, "two", "user", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.now)
			s.record(c.edits...)
			if !Undoable(s.dir) {
				t.Error("it is not undoable")
			}
			_, changed, err := Undo(s.dir, s.root, s.publish)
			s.must(err)
			s.want(c.want)
			if (len(changed) > 0) != c.changed {
				t.Errorf("changed: %v", changed)
			}
			if _, _, err := Undo(s.dir, s.root, s.publish); !errors.Is(err, ErrNothingToUndo) || Undoable(s.dir) {
				t.Errorf("a second undo gave %v", err)
			}
		})
	}
}

func TestATornLastLineIsIgnored(t *testing.T) {
	s := newSite(t, "one")
	s.record("user>one", "one>"+strings.Repeat("two", 99))
	info, err := os.Stat(filepath.Join(s.dir, fileName))
	s.must(err)
	s.must(os.Truncate(filepath.Join(s.dir, fileName), info.Size()-9))
	_, _, err = Undo(s.dir, s.root, s.publish)
	s.must(err)
	s.want("user")
	if Undoable(s.dir) {
		t.Error("the undo was not noted")
	}
}

// released is a journal as 0.1.0 wrote it, of a tool that rewrote "user" as "ours".
var released = []string{
	`{"op":"start","version":1,"root":"/gone"}`,
	`{"op":"hold","path":"a","text":"user","sum":"04f8996da763b7a969b1028ee3007569eaf3a635486ddab211d512c85b9df8fb"}`,
	`{"op":"blind","paths":["a"],"at":"2027-01-02T00:00:00Z"}`,
	`{"op":"beat","at":"2027-01-02T00:00:01Z"}`,
	`{"op":"seen","sums":{"a":"` + sum([]byte("ours")) + `"},"by_tool":true}`,
	`{"op":"keep","path":"a","sum":"` + sum([]byte("ours")) + `"}`,
}

func (s site) writeReleased(name string, lines int) {
	s.must(os.WriteFile(filepath.Join(s.dir, name), []byte(strings.Join(released[:lines], "\n")+"\n"), 0o600))
}

func TestUndoOfAReleasedRun(t *testing.T) {
	s := newSite(t, "ours")
	s.writeReleased(fileName, len(released))
	_, _, err := Undo(s.dir, s.root, s.publish)
	s.must(err)
	s.want("user")

	s.writeReleased(fileName, 1)
	if Undoable(s.dir) {
		t.Error("a run that changed nothing is undoable")
	}
}

func TestRecoveryOfAReleasedRun(t *testing.T) {
	during, after := time.Date(2027, 1, 2, 0, 0, 1, 0, time.UTC), time.Date(2027, 1, 2, 0, 1, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		lines     int
		now, want string
		at        time.Time
	}{
		"an unverified edit":       {5, "ours", "user", after},
		"a verified one":           {6, "ours", "ours", after},
		"a half written file":      {4, "ou", "user", during},
		"a save after the kill":    {4, "saved", "saved", after},
		"a save on top of an edit": {5, "saved", "saved", during},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.now)
			s.must(os.Chtimes(s.path(), time.Time{}, c.at))
			s.writeReleased(unfinishedName, c.lines)
			notes, err := Recover(s.dir, s.root, s.publish)
			s.must(err)
			s.want(c.want)
			if Unfinished(s.dir) {
				t.Error("the journal is still open")
			}
			if c.now != c.want {
				_, kept, _ := strings.Cut(notes[0], " is in ")
				if text, err := os.ReadFile(kept); string(text) != c.now {
					t.Errorf("kept %q, %v", text, err)
				}
			}
		})
	}
}

func FuzzRecover(f *testing.F) {
	f.Add([]byte(strings.Join(released, "\n") + "\n"))
	f.Add([]byte(strings.Join(released[:4], "\n") + "\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		s := newSite(t, "no journal knows these bytes")
		s.must(os.Chtimes(s.path(), time.Time{}, time.Unix(1, 0)))
		s.must(os.WriteFile(filepath.Join(s.dir, unfinishedName), text, 0o600))
		_, _ = Recover(s.dir, s.root, s.publish)
		_, _, _ = Undo(s.dir, s.root, s.publish)
		s.want("no journal knows these bytes")
	})
}
