// Package progress shows a run as it goes: plain lines, and in a terminal a live view below them.
package progress

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"lintburn/supervisor/output"
)

// State is what the live view shows.
type State struct {
	Doing       string // what the run or its gate is busy with
	Files, Done int    // taken on, and finished
	Left        int    // findings in those files
	Tokens      int64
	Cost        float64
	Attempts    []*Attempt
}

// Attempt is an attempt under way.
type Attempt struct {
	Path    string
	Attempt int
	Since   time.Time
}

// View is safe for concurrent use.
type View struct {
	Colors output.Colors

	out      io.Writer
	terminal *os.File // nil when piped
	started  time.Time
	quit     chan struct{}

	mu    sync.Mutex
	state State
	drawn int // lines of the live view on the screen
}

const frame = 100 * time.Millisecond

// New starts a view. Close must be called before anything else is printed.
func New(out io.Writer) *View {
	v := &View{Colors: output.ColorsFor(out), out: out, started: time.Now(), quit: make(chan struct{})}
	if terminal, ok := output.Terminal(out); ok {
		v.terminal = terminal
		go func() {
			for tick := time.Tick(frame); ; {
				select {
				case <-tick:
					v.print("")
				case <-v.quit:
					return
				}
			}
		}()
	}
	return v
}

// Update changes the state.
func (v *View) Update(change func(*State)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change(&v.state)
}

// Doing says what the run is busy with.
func (v *View) Doing(what string) { v.Update(func(s *State) { s.Doing = what }) }

// StartAttempt shows an attempt until the returned function is called.
func (v *View) StartAttempt(path string, attempt int) (done func()) {
	started := &Attempt{path, attempt, time.Now()} // the slices of one file have attempts that look alike
	v.Update(func(s *State) { s.Attempts = append(s.Attempts, started) })
	return func() {
		v.Update(func(s *State) {
			s.Attempts = slices.DeleteFunc(s.Attempts, func(a *Attempt) bool { return a == started })
		})
	}
}

// Say prints a line that stays. The label is ours, and the text may be anyone's.
func (v *View) Say(label, text string) { v.print(label + " " + output.Line(text) + "\n") }

// Close takes the live view off the screen.
func (v *View) Close() {
	close(v.quit)
	v.mu.Lock()
	defer v.mu.Unlock()
	fmt.Fprint(v.out, v.erase())
	output.Flush(v.out)
	v.terminal = nil
}

func (v *View) print(line string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	text := v.erase() + line
	if v.terminal != nil {
		width, height, err := term.GetSize(int(v.terminal.Fd()))
		if err != nil || width == 0 {
			width, height = 80, 24
		}
		rows := v.rows(height)
		for i, row := range rows {
			rows[i] = ansi.Truncate(row, width-1, "…") + "\n"
		}
		text, v.drawn = text+strings.Join(rows, ""), len(rows)
	}
	fmt.Fprint(v.out, text)
}

func (v *View) erase() string {
	if v.drawn == 0 {
		return ""
	}
	defer func() { v.drawn = 0 }()
	return "\r" + ansi.CursorUp(v.drawn) + ansi.EraseScreenBelow
}

const barWidth = 20

// rows stays within the screen, since the cursor cannot go back to a line that has scrolled off.
func (v *View) rows(height int) []string {
	s, c := v.state, v.Colors
	facts := []string{time.Since(v.started).Round(time.Second).String()}
	if s.Files > 0 {
		full := barWidth * s.Done / s.Files
		bar := c.Green(strings.Repeat("█", full)) + c.Dim(strings.Repeat("░", barWidth-full))
		facts = []string{fmt.Sprintf("%s %d/%d files", bar, s.Done, s.Files), output.Number(s.Left) + " left", facts[0]}
	}
	if spend := output.Spend(s.Tokens, s.Cost); spend != "" {
		facts = append(facts, spend)
	}
	rows := []string{strings.Join(facts, " · ")}
	if s.Doing != "" {
		rows = append(rows, "  "+c.Dim(s.Doing))
	}
	room := max(height-len(rows)-2, 0)
	for _, a := range s.Attempts[:min(len(s.Attempts), room)] {
		rows = append(rows, fmt.Sprintf("  %s %s", c.Dim(fmt.Sprintf("attempt %d %6s", a.Attempt, time.Since(a.Since).Round(time.Second))), output.Line(a.Path)))
	}
	return rows
}
