package install

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// hujson's own Patch puts a new value on its neighbour's line, and loses some comments with an old
// one. Here append lays a value out like its neighbours, and drop is its exact inverse.

// child is an element of a list or a member of an object.
type child struct {
	name   string
	before *hujson.Extra // the space and comments that lead up to it
	value  *hujson.Value
}

func children(v *hujson.Value) (list []child) {
	switch v := v.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			m := &v.Members[i]
			list = append(list, child{m.Name.Value.(hujson.Literal).String(), &m.Name.BeforeExtra, &m.Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			list = append(list, child{"", &v.Elements[i].BeforeExtra, &v.Elements[i]})
		}
	}
	return list
}

// index finds an object's member. Of two with one name, the last is the one that counts.
func index(v *hujson.Value, name string) int {
	for i, c := range slices.Backward(children(v)) {
		if c.name == name {
			return i
		}
	}
	return -1
}

// closing returns what stands before the closing bracket, or nil for a value that has none.
func closing(v *hujson.Value) *hujson.Extra {
	switch v := v.Value.(type) {
	case *hujson.Object:
		return &v.AfterExtra
	case *hujson.Array:
		return &v.AfterExtra
	}
	return nil
}

// place is a value, and how it stands in the text.
type place struct {
	*hujson.Value
	margin    string // of its line
	multiline bool   // it starts a line, so an empty one is opened up
}

func (p place) of(c child) place {
	if margin, ok := marginOf(*c.before); ok {
		return place{c.value, margin, true}
	}
	return place{c.value, p.margin, false}
}

// split cuts space and comments where the last comment ends.
func split(extra hujson.Extra) (comments, space []byte) {
	comments = bytes.TrimRight(extra, " \t\r\n")
	// Space at the end of a line stays on that line.
	if n := bytes.IndexByte(extra[len(comments):], '\n'); n >= 0 {
		comments = extra[:len(comments)+n]
	}
	return comments, extra[len(comments):]
}

func marginOf(before hujson.Extra) (margin string, startsLine bool) {
	_, space := split(before)
	n := bytes.LastIndexByte(space, '\n')
	return string(space[n+1:]), n >= 0
}

func (s *settings) append(p place, name string, value any) {
	siblings, end := children(p.Value), closing(p.Value)
	comments, space := split(*end)
	_, endsOnOwnLine := marginOf(*end)
	margin, multiline := p.margin+s.indent, endsOnOwnLine || p.multiline && len(siblings) == 0
	var comma hujson.Extra // empty and not nil for a trailing comma
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		if own, startsLine := marginOf(*last.before); startsLine {
			margin, multiline = own, true
		}
		if last.value.AfterExtra != nil {
			comma = hujson.Extra{}
		}
	} else if multiline && !endsOnOwnLine {
		space = []byte("\n" + p.margin)
	}

	added, before := s.encode(value, margin, multiline), slices.Clone(comments)
	added.AfterExtra, *end = comma, space
	if multiline {
		before = append(before, "\n"+margin...)
	}
	switch container := p.Value.Value.(type) {
	case *hujson.Object:
		if multiline {
			added.BeforeExtra = hujson.Extra(" ")
		}
		container.Members = append(container.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		container.Elements = append(container.Elements, added)
	}
}

// drop removes a child, and keeps the comments around it.
func drop(v *hujson.Value, i int) {
	list := children(v)
	next := closing(v)
	switch {
	case i+1 < len(list):
		next = list[i+1].before
	case i > 0 && list[i].value.AfterExtra == nil: // no trailing comma
		*next, list[i-1].value.AfterExtra = slices.Concat(list[i-1].value.AfterExtra, *next), nil
	case i > 0:
		list[i-1].value.AfterExtra = append(hujson.Extra{}, list[i-1].value.AfterExtra...)
	}
	comments, space := split(*list[i].before)
	if len(bytes.TrimSpace(comments)) > 0 && bytes.HasPrefix(space, []byte("\n")) && !bytes.HasPrefix(*next, []byte("\n")) {
		comments = *list[i].before // a line comment keeps its line end
	}
	*next = slices.Concat(comments, *next)

	switch container := v.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}
