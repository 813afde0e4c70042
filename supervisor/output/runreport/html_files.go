package runreport

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// Limits that keep the page quick. A diff is never cut, since it is what gets reviewed.
const (
	transcriptsRoom = 8 << 20 // bytes, for all transcripts together
	openLines       = 1500    // of diff, in the files that start unfolded, and again in each topic
	openFiles       = 20
	builtLines      = 20_000 // in the files that the browser builds as it loads
)

// kind is a filter on the files.
type kind struct {
	Name, Label string
	has         func(fileView) bool
	Files       int
}

var kinds = []kind{
	{Name: "unproved", Label: "Not proved", has: func(f fileView) bool { return f.Evidence == record.Review || f.Evidence == record.Tested }},
	{Name: "agent", Label: "Agent edits", has: func(f fileView) bool { return f.Fixed > 0 }},
	{Name: "refused", Label: "Not landed", has: func(f fileView) bool { return len(f.Rejected) > 0 }},
	{Name: "changed", Label: "Changed", has: func(f fileView) bool { return f.Diff != "" }},
	{Name: "new", Label: "New findings", has: func(f fileView) bool { return f.New > 0 }},
	{Name: "declined", Label: "Declined", has: func(f fileView) bool {
		return slices.ContainsFunc(f.Left, func(left leftGroup) bool { return left.Declined != "" })
	}},
	{Name: "left", Label: "Remaining", has: func(f fileView) bool { return len(f.Left) > 0 }},
}

type fileView struct {
	record.File
	Tags       string // its kinds, "rN" for each rule that it was changed for, and "left-rN" for each that remains
	Open, Lazy bool
	Blocks     []block
	New        int
	Rejected   []editView
	Others     []editView // the agent's other attempts
	Left       []leftGroup
}

type editView struct {
	edit
	Log string
}

// leftGroup is a file's remaining findings that differ only in their lines.
type leftGroup struct {
	leftKey
	Lines []string
}

type leftKey struct {
	Rule, Message, Skipped, Held, Declined string
	New                                    bool
}

// addFiles lists the files in the order of their interest, and counts them by kind.
func (v *view) addFiles(store record.Store) {
	v.Kinds = slices.Clone(kinds)
	room, lines := transcriptsRoom, 0
	for i, f := range byInterest(v.Run.Files) {
		file := fileView{File: f, Blocks: annotate(f), Left: groupLeft(f.Remaining)}
		for _, e := range editsOf(f) {
			shown := editView{edit: e}
			if room > 0 {
				shown.Log = store.Transcript(e.Attempt)
			}
			if e.Rejected() {
				file.Rejected = append(file.Rejected, shown)
			} else if e.ByAgent {
				file.Others = append(file.Others, shown)
			}
			room, lines = room-len(shown.Log), lines+strings.Count(e.Diff, "\n")
		}
		v.tag(&file)
		lines += strings.Count(f.Diff, "\n") + len(file.Left)
		file.Open = lines <= openLines && i < openFiles && f.Status != record.Deferred && f.Evidence != record.Proved
		file.Lazy = lines > builtLines
		v.Files = append(v.Files, file)
	}
}

func (v *view) tag(file *fileView) {
	tags := map[string]bool{}
	for _, left := range file.Left {
		tags["left-"+v.ruleTags[left.Rule]] = true
	}
	for _, s := range slices.Concat(file.Blocks...) {
		for _, n := range s.Notes {
			tags[v.ruleTags[n.Rule]] = true
			if n.Kind == record.BroughtIt {
				file.New += n.Times
			}
		}
	}
	for i, k := range v.Kinds {
		if k.has(*file) {
			v.Kinds[i].Files++
			tags[k.Name] = true
		}
	}
	file.Tags = strings.Join(slices.Sorted(maps.Keys(tags)), " ")
}

func groupLeft(remaining []record.Left) []leftGroup {
	keyOf := func(left record.Left) leftKey {
		return leftKey{left.Rule, left.Message, left.Skipped, left.Held, left.Declined, left.New}
	}
	return lists.Map(lists.GroupBy(remaining, keyOf), func(alike []record.Left) leftGroup {
		group := leftGroup{leftKey: keyOf(alike[0])}
		for _, left := range alike {
			if left.Line > 0 {
				group.Lines = append(group.Lines, strconv.Itoa(left.Line))
			}
		}
		return group
	})
}
