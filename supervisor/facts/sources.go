package facts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// source returns prove.Facts.Source for a module. A proof tells declarations apart by their nodes, so it gets one tree
// for each file, whatever the cache drops meanwhile.
func (p *Project) source(self *module) func(from *syntax.File, specifier string) *syntax.File {
	trees := map[*module]*syntax.File{}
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
		if _, done := trees[modules[0]]; !done {
			trees[modules[0]] = p.tree(modules[0].path)
		}
		return trees[modules[0]]
	}
}

// tree is parse with a cache.
func (p *Project) tree(path string) *syntax.File {
	file := p.trees.take(path)
	if file == nil {
		file = p.parse(path)
	}
	if file != nil {
		p.trees.put(file)
	}
	return file
}

// maxTreeBytes bounds the texts in a treeCache. A tree is about ten times as large as its text.
const maxTreeBytes = 2 << 20

// treeCache holds the trees that were asked for last.
type treeCache struct {
	files []*syntax.File // the latest last
	bytes int            // of their texts
}

// take removes a file's tree and returns it, or nil.
func (c *treeCache) take(path string) *syntax.File {
	at := slices.IndexFunc(c.files, func(file *syntax.File) bool { return file.Path == path })
	if at < 0 {
		return nil
	}
	file := c.files[at]
	c.files, c.bytes = slices.Delete(c.files, at, at+1), c.bytes-len(file.Text)
	return file
}

func (c *treeCache) put(file *syntax.File) {
	c.files, c.bytes = append(c.files, file), c.bytes+len(file.Text)
	for c.bytes > maxTreeBytes {
		c.take(c.files[0].Path)
	}
}

// parse returns nil for a file that is no script, is too large, or does not parse.
func (p *Project) parse(path string) *syntax.File {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !syntax.Supports(path) || info.Size() > int64(min(maxBytes, p.budget)) {
		return nil
	}
	text, err := os.ReadFile(path)
	if other, stands := p.options.Texts[strings.TrimPrefix(path, p.root+"/")]; stands {
		text = other
	}
	p.budget -= len(text)
	if err != nil {
		return nil
	}
	file, _ := syntax.Parse(path, text)
	return file
}
