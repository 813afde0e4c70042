package suppressions

import (
	"bytes"
	"path"
	"slices"

	"github.com/tailscale/hujson"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// Restore returns the list with the entries that some files had in an earlier text of it. The layout stays.
func (l *List) Restore(earlier []byte, files []string) (*List, error) {
	if _, err := parse(l.Place, earlier); err != nil {
		return nil, err
	}
	plain := source.WithoutBOM(l.Text)
	root, _ := hujson.Parse(bytes.Clone(plain)) // both were read as JSON
	oldRoot, _ := hujson.Parse(bytes.Clone(source.WithoutBOM(earlier)))
	now, isObject := root.Value.(*hujson.Object)
	old, wasObject := oldRoot.Value.(*hujson.Object)
	if !isObject || !wasObject {
		return l, nil
	}
	nameOf := func(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }
	index, wanted := map[string]int{}, lists.Set(files)
	for i, member := range now.Members {
		index[nameOf(member)] = i
	}
	// runs[i] is the restored members that stand before today's member i, and then that member.
	runs := make([][]hujson.ObjectMember, len(now.Members)+1)
	at := 0 // after the last member that came before this one
	for _, member := range old.Members {
		i, stands := index[nameOf(member)]
		switch isWanted := wanted[path.Join(l.Dir, nameOf(member))]; {
		case stands && isWanted:
			now.Members[i].Value.Value, at = member.Value.Value, i+1
		case stands:
			at = i + 1
		case isWanted:
			if len(now.Members) == 0 {
				now.AfterExtra = old.AfterExtra
			}
			member.Value.AfterExtra = nil
			runs[at] = append(runs[at], member)
		}
	}
	for i, member := range now.Members {
		runs[i] = append(runs[i], member)
	}
	now.Members = slices.Concat(runs...)
	return parse(l.Place, slices.Concat(l.Text[:len(l.Text)-len(plain)], root.Pack()))
}
