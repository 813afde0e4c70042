package mirror

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"lintburn/supervisor/source"
)

func edit(path, old, next string) []source.Edit {
	return []source.Edit{{Path: path, Old: []byte(old), New: []byte(next)}}
}

func (s site) publisher() *Publisher { return NewPublisher(s.root, s.base+"/state") }

func TestPublishKeepsWhatIsNotText(t *testing.T) {
	s := newSite(t, `echo old >linked; ln linked ../twin; chmod 751 a.txt; chown 1:1 a.txt 2>/dev/null || true`)
	s.must(unix.Setxattr(s.root+"/a.txt", "user.mark", []byte("kept"), 0))
	const facts = "ls -ln a.txt | cut -d' ' -f1-4"
	before := s.sh(facts)
	published, err := s.publisher().Publish(append(edit("a.txt", "old\n", "new\n"), edit("linked", "old\n", "n\n")...))
	s.must(err)
	mark := make([]byte, 4)
	_, _ = unix.Getxattr(s.root+"/a.txt", "user.mark", mark)
	if got := s.sh("cat a.txt ../twin; ls -A ../state; " + facts); got != "new\nn\n"+before || string(mark) != "kept" || !published["a.txt"] || !published["linked"] {
		t.Errorf("got %q, %q, %v", got, mark, published)
	}
}

func TestPublishLeavesTheUsersVersionAlone(t *testing.T) {
	for _, change := range []string{"echo saved >a.txt", "rm a.txt", "mv a.txt b; ln -s b a.txt"} {
		s := newSite(t, "")
		p, left := s.publisher(), ""
		p.Record = func([]source.Edit) error { // at the last moment that a test can reach
			left = s.sh(change + "; ls -l; git diff")
			return nil
		}
		published, err := p.Publish(edit("a.txt", "old\n", "new\n"))
		if now := s.sh("ls -l; git diff"); published["a.txt"] || err != nil || now != left {
			t.Errorf("%s: got %v, %v, and\n%s", change, published, err, now)
		}
	}
}

func TestNoSaveIsLostWhilePublishing(t *testing.T) {
	s := newSite(t, "")
	path, p := filepath.Join(s.root, "a.txt"), s.publisher()
	const saves = 200
	saved := make(chan error)
	go func() {
		for i := range saves {
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			if err != nil {
				saved <- err
				return
			}
			time.Sleep(100 * time.Microsecond)
			fmt.Fprintf(file, "save %d\n", i)
			file.Close()
			time.Sleep(time.Duration(i%20) * time.Millisecond)
		}
		saved <- nil
	}()
	for done := false; !done; {
		select {
		case err := <-saved:
			s.must(err)
			done = true
		default:
			text, _ := os.ReadFile(path)
			_, err := p.Publish(edit("a.txt", string(text), "fix\n"+string(text)))
			s.must(err)
		}
	}
	if text := s.sh("cat a.txt"); strings.Count(text, "save") != saves || !strings.Contains(text, "fix") {
		t.Errorf("%d of %d saves are left, with %d fixes", strings.Count(text, "save"), saves, strings.Count(text, "fix"))
	}
}

func TestRepairMendsOnlyAHalfWrittenFile(t *testing.T) {
	for found, want := range map[string]string{"NEd text\n": "old text\n", "NEW\n": "NEW\n", "old text\n": "old text\n", "saved\n": "saved\n", "NEW\ntext\n": "old text\n"} {
		s := newSite(t, `echo 'old text' >a.txt; ln a.txt ../twin`)
		_, err := s.publisher().prepare(edit("a.txt", "old text\n", "NEW\n"))
		s.must(err)
		s.must(os.WriteFile(s.root+"/a.txt", []byte(found), 0o644))
		s.must(s.publisher().Repair())
		if got := s.sh("cat a.txt"); got != want {
			t.Errorf("%q became %q, want %q", found, got, want)
		}
	}
}
