package suppressions

import (
	"bytes"
	"path"
	"slices"

	"github.com/tailscale/hujson"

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
	at := 0 // after the last member that came before this one
	for _, member := range old.Members {
		i := slices.IndexFunc(now.Members, func(m hujson.ObjectMember) bool { return nameOf(m) == nameOf(member) })
		switch wanted := slices.Contains(files, path.Join(l.Dir, nameOf(member))); {
		case i >= 0 && wanted:
			now.Members[i].Value.Value, at = member.Value.Value, i+1
		case i >= 0:
			at = i + 1
		case wanted:
			if len(now.Members) == 0 {
				now.AfterExtra = old.AfterExtra
			}
			member.Value.AfterExtra = nil
			now.Members, at = slices.Insert(now.Members, at, member), at+1
		}
	}
	return parse(l.Place, slices.Concat(l.Text[:len(l.Text)-len(plain)], root.Pack()))
}
