package rules

import "strings"

// Licence is the set of things that a rule's fix may change. A rule about form has none: the code
// must do what it did.
type Licence uint32

// The licences. The table spells each as in licenceWords.
const (
	DropLogging   Licence = 1 << iota // the call that prints goes, or goes to a logger
	DropStatement                     // the reported statement goes, effects and all
	DropUnused                        // the unused declaration goes, but not its effects
	DropDead                          // code that cannot run, or that repeats other code, goes
	DropEmpty                         // the empty block goes with its head, or is filled
	DropExport                        // the export goes, or takes another shape
	Overlap                           // awaited work may overlap, and is still awaited
	Narrow                            // a value of the wrong kind may be tested for, and skipped or thrown at
	AddAwait                          // a promise may be awaited, or its failure handled
	DropAwait                         // an await or an async that waits for nothing goes
	DropResult                        // a result that was only handed on by accident is no longer returned
	Rename                            // the reported name changes, even where it can be seen from outside
	Reword                            // comments are reworded, added or dropped
	Reorder                           // keys, members or imports change places
	ChangeError                       // what is thrown changes; that it is thrown does not
	Handle                            // an error that was ignored is handled or passed on
	Signature                         // parameters change, and the calls with them
	Replace                           // the reported call or import gives way to another that does its job
	Markup                            // elements and attributes are added, changed or dropped
	Assertions                        // a test's calls and titles change
	Correct                           // the reported code is a mistake, so what it does changes
)

var licenceWords = []string{
	"drop-logging", "drop-statement", "drop-unused", "drop-dead", "drop-empty", "drop-export", "overlap", "narrow",
	"add-await", "drop-await", "drop-result", "rename", "reword", "reorder", "change-error", "handle", "signature", "replace",
	"markup", "assertions", "correct",
}

// Has reports whether l holds any of some licences.
func (l Licence) Has(some Licence) bool { return l&some != 0 }

// String spells the licence as the table does.
func (l Licence) String() string {
	var words []string
	for i, word := range licenceWords {
		if l.Has(1 << i) {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return "form"
	}
	return strings.Join(words, " ")
}

// Shape says how far the text of an honest fix is from the text that was reported.
type Shape uint8

// The shapes. Each from Reshape on is also the one before it.
const (
	Rewrite  Shape = iota // the statement is said another way, maybe a shorter one
	Layout                // only white space, punctuation and the order of imports change
	Reshape               // every value and call in the statement is still needed
	Untangle              // a reshape of branches, which may reach the whole function
)

// Soundness says whether a linter's own fix may land as `review`, in a language that has no proof.
type Soundness uint8

// The verdicts on an autofix.
const (
	Unsound            Soundness = iota // it is held unless it is proved
	Sound                               // it lands
	SoundIfInertImport                  // it lands if the module does nothing when loaded, and no other file takes the name from this one
	SoundIfOrderFree                    // it lands if no import moves over one that acts when loaded
)
