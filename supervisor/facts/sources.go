package facts

import (
	"os"
	"path/filepath"
	"strings"

	"lintburn/supervisor/syntax"
)

// source returns prove.Facts.Source for a module. Few files are asked for, so their trees are kept until they change.
func (p *Project) source(self *module) func(from *syntax.File, specifier string) *syntax.File {
	return func(from *syntax.File, specifier string) *syntax.File {
		p.mu.Lock()
		defer p.mu.Unlock()
		importer := self.path
		if filepath.IsAbs(from.Path) {
			importer = from.Path
		}
		modules := p.resolve(importer, specifier)
		if len(modules) != 1 || modules[0] == self || isDependency(modules[0].path) {
			return nil
		}
		path := modules[0].path
		if _, done := p.trees[path]; !done {
			p.trees[path] = p.parse(path)
		}
		return p.trees[path]
	}
}

// parse returns nil for a file that is no script, or is too large.
func (p *Project) parse(path string) *syntax.File {
	text, ok := p.readScript(path)
	if !ok {
		return nil
	}
	file, _ := syntax.Parse(path, text)
	return file
}

func (p *Project) readScript(path string) ([]byte, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !syntax.Supports(path) || info.Size() > int64(min(maxBytes, p.budget)) {
		return nil, false
	}
	text, err := os.ReadFile(path)
	if other, stands := p.options.Texts[strings.TrimPrefix(path, p.root+"/")]; stands {
		text = other
	}
	p.budget -= len(text)
	return text, err == nil
}
