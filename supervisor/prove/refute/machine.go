package refute

import (
	"embed"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"lintburn/supervisor/syntax"
)

//go:embed runtime/*.js
var runtimeFiles embed.FS

const (
	maxTicks = 20_000 // function calls and turns of loops in one run
	maxDepth = 300    // of the stack
	// maxRunTime stops what no tick counts, such as a pattern that backtracks. An ordinary run takes a
	// millisecond, so that the clock decides no result but theirs.
	maxRunTime = 2 * time.Second
)

// harness is the scripts of runtime/ as one function.
var harness = sync.OnceValue(func() *goja.Program {
	regexp2.DefaultMatchTimeout = maxRunTime
	text := []byte("(function (host, plan) {'use strict';\n")
	for _, name := range []string{"show", "values", "standins", "hooks", "run"} {
		script, _ := runtimeFiles.ReadFile("runtime/" + name + ".js")
		text = append(text, script...)
	}
	return goja.MustCompile("harness", string(text)+"return start; })", false)
})

// compile leaves source maps unread: the interpreter would take one from the disk.
func compile(text string) (*goja.Program, error) {
	tree, err := goja.Parse("", text, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

// plan tells the harness what one run is to do.
type plan struct {
	Seed   int     `json:"seed"`
	IsNew  bool    `json:"isNew"`
	Survey bool    `json:"survey"` // list the targets, and show the exports
	Target *target `json:"target"` // for the old version, which chooses the calls
	Script []move  `json:"script"` // for the new version, which repeats them
}

// target is a function that can be reached once the module has loaded.
type target struct {
	Root     string `json:"root"`
	Key      string `json:"key"`
	Function int    `json:"id"`
}

// move is one call that a run makes.
type move struct {
	target
	Salt  int  `json:"salt"`  // calls with one salt get equal arguments
	Makes bool `json:"makes"` // the function is called with new
}

// A step is what was seen of one move, or of loading the module.
type step struct {
	Move    move
	Input   string            // the arguments
	Outcome string            // returns, throws or hangs
	Value   string            // what it returned or threw
	Async   bool              // through a promise
	Pending int               // promises of stand-ins that were still open by then
	Calls   []call            // of stand-ins, in order
	State   map[string]string // afterwards: arguments, fields or exports, by name
	Given   []string          // what stand-ins answered
	Targets []target

	Reached  uint32 // the licences of the probes that the run has passed
	Fault    bool   // the interpreter threw: the input may not be of the kind that the code expects
	Guessed  bool   // an input has no type to vouch for it
	Caught   bool   // the run has passed a catch clause
	Cast     bool   // the run has passed an `as`
	HandsOut bool   // a stand-in was given a function, which the real thing may have called by now
	Opaque   bool   // Value is what a stand-in answered
}

type call struct {
	Name, Args string
	Pending    int
	Failed     string // throws, rejects or ""
}

// A trace is the steps that a run completed.
type trace struct {
	steps   []step
	ticks   int
	endless bool // the step after them ran out of ticks or of stack
	tooSlow bool
}

// summary tells apart the runs that gave the code something else to work on.
func (t trace) summary() string {
	var text strings.Builder
	for _, s := range t.steps {
		text.WriteString(s.Move.Key + s.Input + s.Value + strings.Join(s.Given, ""))
	}
	return text.String()
}

var (
	errStopped = errors.New("the run can show nothing more")
	errEndless = errors.New("the run does not end")
	errTooSlow = errors.New("the run is too slow")
)

// host is all that a run can reach outside the interpreter.
type host struct {
	*search
	vm    *goja.Runtime
	api   *goja.Object
	trace trace
}

// exports returns the functions that the runtime's scripts call, by name.
func (h *host) exports() map[string]goja.Value {
	fn := h.vm.ToValue
	return map[string]goja.Value{
		"tick":     fn(h.tick),
		"stop":     fn(func() { h.vm.Interrupt(errStopped) }),
		"report":   fn(h.report),
		"hash":     fn(func(call goja.FunctionCall) goja.Value { return h.vm.ToValue(hash(call.Argument(0).String())) }),
		"knows":    fn(func(word string) bool { return strings.Contains(h.before.Text, word) }),
		"isQuery":  fn(IsQuery),
		"isAction": fn(IsAction),
		"isLogger": fn(IsLogger),
		"outside":  fn(func(name string) int { return h.outside[name] }),
		"wanted":   fn(func(id int) bool { return h.wanted[id] }),
		"usable":   fn(h.usable),
		"thisOf":   fn(h.thisOf),
		"exported": fn(func(isNew bool) string {
			return asJSON(exportedNames(map[bool]*syntax.File{false: h.before, true: h.after}[isNew]))
		}),
		"facts":     fn(func() string { return h.facts }),
		"shape":     fn(func(id int) string { return h.cached(id, func() any { return h.shapes.describe(id) }) }),
		"signature": fn(func(id int) string { return h.cached(-1-id, func() any { return h.shapes.signature(h.functions[id]) }) }),
	}
}

func (h *host) tick(goja.FunctionCall) goja.Value {
	h.trace.ticks++
	if h.trace.ticks > maxTicks {
		h.vm.Interrupt(errEndless)
	}
	return goja.Undefined()
}

func (h *host) report(text string) {
	var s step
	if json.Unmarshal([]byte(text), &s) != nil {
		h.vm.Interrupt(errStopped)
		return
	}
	h.trace.steps = append(h.trace.steps, s)
}

// thisOf returns the shape of `this` in the old version's class of that name.
func (s *search) thisOf(class string) int {
	for _, f := range s.functions {
		if f.Is(syntax.Class, syntax.ClassDecl) && nameOf(f) == class {
			return s.shapes.id(origin{holders: thisIn(f)})
		}
	}
	return 0
}

func exportedNames(file *syntax.File) []string {
	names := []string{}
	for _, b := range topBindings(file) {
		if b.Exported {
			names = append(names, b.Name)
		}
	}
	return names
}

func (s *search) cached(key int, describe func() any) string {
	if _, known := s.descriptions[key]; !known {
		s.descriptions[key] = asJSON(describe())
	}
	return s.descriptions[key]
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// hash is FNV-1a with a final mix, since the runtime takes its choices from the low bits.
func hash(text string) uint32 {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	h = (h ^ h>>16) * 0x85ebca6b
	return (h ^ h>>13) >> 1
}

// newHost starts an interpreter.
func newHost(s *search) *host {
	h := &host{search: s, vm: goja.New()}
	h.vm.SetMaxCallStackSize(maxDepth)
	h.vm.SetParserOptions(parser.WithDisableSourceMaps)
	h.vm.SetTimeSource(func() time.Time { return time.Date(2024, 3, 9, 12, 30, 15, 0, time.UTC) })
	h.api = h.vm.NewObject()
	for name, function := range h.exports() {
		_ = h.api.Set(name, function) // a new object takes any property
	}
	return h
}

// run loads a version and follows the plan. Runs share an interpreter, since starting one costs more than
// most runs do, so one may see what another has done to the built-ins. A difference is therefore
// confirmed by runs that are isolated.
func (s *search) run(version *goja.Program, p plan) trace {
	h := s.shared
	if h == nil || s.isolated {
		h = newHost(s)
	}
	s.runs, s.shared, h.trace = s.runs+1, nil, trace{}
	h.vm.SetRandSource(rand.New(rand.NewPCG(1, uint64(p.Seed))).Float64)
	done := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil { // a fault of the interpreter's shows nothing about the code
				done <- errStopped
			}
		}()
		done <- h.drive(version, p)
	}()
	select {
	case err := <-done:
		var overflow *goja.StackOverflowError
		h.trace.endless = errors.Is(err, errEndless) || errors.As(err, &overflow)
		s.ticks += h.trace.ticks
		if err == nil {
			s.shared = h
		}
		return h.trace
	case <-time.After(maxRunTime - maxRunTime/10):
		h.vm.Interrupt(errTooSlow)
		s.abandoned = true
		return trace{tooSlow: true}
	}
}

// drive resumes the harness until it is done. Promise jobs run each time that it returns to Go.
func (h *host) drive(version *goja.Program, p plan) error {
	module, err := h.vm.RunProgram(version)
	if err != nil {
		return err
	}
	value, err := h.vm.RunProgram(harness())
	for _, args := range [][]goja.Value{{h.api, h.vm.ToValue(asJSON(p))}, {module}} {
		if err != nil {
			return err
		}
		function, _ := goja.AssertFunction(value)
		value, err = function(nil, args...)
	}
	resume, _ := goja.AssertFunction(value)
	for err == nil && value.ToBoolean() {
		value, err = resume(nil)
	}
	return err
}
