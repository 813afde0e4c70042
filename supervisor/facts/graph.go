package facts

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// module is a file that can be imported, of the project or of a dependency.
type module struct {
	path string // absolute
	read bool
	summary
	edges []*module
}

// reach says what holds for some modules that import each other, or for one that is on no cycle, with all that they import.
type reach struct {
	acts, opaque bool
	order        int // in which the search met it
	open         bool
	members      []*module
}

// maxBytes is the size past which a file is taken for a bundle, and is not read.
const maxBytes = 2 << 20

func (p *Project) module(path string) *module {
	if p.modules[path] == nil {
		p.modules[path] = &module{path: path}
	}
	return p.modules[path]
}

func (p *Project) edgesOf(m *module) []*module {
	if m.read {
		return m.edges
	}
	m.read, m.summary = true, p.read(m.path)
	for _, name := range m.imports {
		m.edges = append(m.edges, p.resolve(m.path, name)...)
	}
	// A dependency that cannot be followed may do anything when loaded, but it does not import the project.
	if m.opaque && isDependency(m.path) {
		m.acts, m.opaque = true, false
	}
	return m.edges
}

var (
	assets = strings.Fields(".json .svg .png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .ttf .txt")
	styles = strings.Fields(".css .scss .sass .less .styl .pcss")
)

func (p *Project) read(path string) summary {
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case slices.Contains(assets, extension), strings.HasSuffix(path, ".d"+extension):
		return summary{}
	case slices.Contains(styles, extension): // Their order decides the cascade.
		return summary{acts: true}
	}
	if file := p.parse(path); file != nil {
		return summarize(file)
	}
	return unreadable
}

// reachOf finds the cycles below a module by Tarjan's algorithm, so each module is visited once for all questions.
// It stops at a dependency, which is read only if someone asks whether it is inert.
func (p *Project) reachOf(start *module) *reach {
	var stack []*module
	var visit func(m *module) (lowest int)
	visit = func(m *module) int {
		own := &reach{order: len(p.reaches), open: true}
		p.reaches[m] = own
		lowest, bottom := own.order, len(stack)
		stack = append(stack, m)
		for _, next := range p.edgesOf(m) {
			switch known := p.reaches[next]; {
			case isDependency(next.path) && !isDependency(m.path):
			case known == nil:
				lowest = min(lowest, visit(next))
			case known.open:
				lowest = min(lowest, known.order)
			}
		}
		if lowest == own.order {
			p.close(own, stack[bottom:])
			stack = stack[:bottom]
		}
		return lowest
	}
	if p.reaches[start] == nil {
		visit(start)
	}
	return p.reaches[start]
}

// close gives the modules of one cycle their common reach.
func (p *Project) close(r *reach, members []*module) {
	r.open, r.members = false, slices.Clone(members)
	for _, m := range members {
		p.reaches[m] = r
	}
	for _, m := range members {
		// On a cycle, what a module reads of another depends on which of them is imported first.
		r.acts = r.acts || m.acts || m.readsImports && len(members) > 1
		r.opaque = r.opaque || m.opaque
		for _, next := range m.edges {
			if below := p.reaches[next]; below != nil {
				r.acts, r.opaque = r.acts || below.acts, r.opaque || below.opaque
			}
		}
	}
}

// leadsBack reports whether an import may load the file that holds it.
func (p *Project) leadsBack(self *module, name string) bool {
	return slices.ContainsFunc(p.resolve(self.path, name), func(m *module) bool {
		switch {
		case isDependency(m.path):
			return false
		case p.reachOf(m).opaque || p.reachOf(m) == p.reachOf(self):
			return true
		case slices.Contains(self.edges, m):
			return false
		}
		// The import is new, so the cycles on disk do not show it.
		return !p.all([]*module{m}, func(each *module) (bool, bool) { return each != self, !isDependency(each.path) })
	})
}

// all reports whether a test holds for some modules and for those that they import, where the test says to go on.
func (p *Project) all(queue []*module, test func(*module) (holds, goOn bool)) bool {
	seen := map[*module]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if m := queue[0]; !seen[m] {
			seen[m] = true
			holds, goOn := test(m)
			if !holds {
				return false
			}
			if goOn {
				queue = append(queue, p.edgesOf(m)...)
			}
		}
	}
	return true
}

func (p *Project) inert(self *module, name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, _, m := p.installed(self.path, name); m.promisesNoEffects(name) && !p.leadsBack(self, name) { // It may be a workspace.
		return true
	}
	var reads, reassigns bool
	return p.all(p.resolve(self.path, name), func(m *module) (bool, bool) {
		p.edgesOf(m)
		reads, reassigns = reads || m.readsImports, reassigns || m.reassignsExports
		return m != self && !m.acts && (!reads || !reassigns) && !p.reachOf(m).acts, true
	})
}

// idle returns prove.Facts.Idle for some versions of a module, or nil if one may be on a cycle that is not known in full.
func (p *Project) idle(self *module, versions []*syntax.File, headers []header) func(name string) bool {
	own := p.reachOf(self)
	strays := func(m *module) bool { return isDependency(m.path) || p.reachOf(m) != own }
	leavesCycle := func(name string) bool {
		return p.leadsBack(self, name) && slices.ContainsFunc(p.resolve(self.path, name), strays)
	}
	if own.opaque || slices.ContainsFunc(headers, func(h header) bool { return h.opaque || slices.ContainsFunc(h.imports, leavesCycle) }) {
		return nil
	}
	cycle := lists.Map(own.members, func(m *module) prove.Uses { return m.uses })
	idle := sync.OnceValue(func() func(string) bool { return prove.IdleIn(append(cycle, lists.Map(versions, prove.UsesOf)...)) })
	return func(name string) bool { return idle()(name) }
}
