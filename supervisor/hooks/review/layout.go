package review

import (
	"context"

	"lintburn/supervisor/lists"
)

// keepOldLayouts keeps the formatter from the files that it would have changed before the agent
// came: there, a small edit would become a diff of the whole file.
func (r *review) keepOldLayouts(ctx context.Context, files []*file) {
	files = lists.Filter(files, func(f *file) bool { return f.needsFormat && len(f.earlier) > 0 })
	if len(files) == 0 {
		return
	}
	// After a checkout or a pull, the last of the earlier texts is the one that the agent edited.
	earlier := func(f *file) []byte { return f.earlier[len(f.earlier)-1].Text }
	setup, texts := r.setupDigest(), map[string][]byte{}
	key := func(f *file) string { return digest(setup, f.path, string(earlier(f))) }
	for _, f := range files {
		f.keepLayout = true
		if !r.memory.recall(oldLayouts, key(f), &f.keepLayout) {
			texts[f.path] = earlier(f)
		}
	}
	if len(texts) > 0 {
		// A formatter fails on a text that does not parse, which was not formatted either.
		unformatted, err := r.unformattedTexts(ctx, texts)
		for _, f := range files {
			if _, asked := texts[f.path]; asked && err == nil {
				f.keepLayout = unformatted[f.path]
				r.note(r.memory.keep(oldLayouts, key(f), f.keepLayout))
			}
		}
	}
	for _, f := range files {
		f.needsFormat = !f.keepLayout
	}
}
