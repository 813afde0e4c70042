package review

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/script"
)

const gitExcludes = ".git/info/exclude"

// isSetting reports whether a file's name says that it decides which findings count.
func (r *review) isSetting(file string) bool {
	return file == config.Name || file == baseline.Name || file == gitExcludes || path.Base(file) == ".gitignore" ||
		r.tools.Configures(file, func() []byte { return r.read(file) })
}

// mayBeSetting is isSetting, or a kind of file that lint configuration may extend.
func (r *review) mayBeSetting(file string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, path.Ext(file)) || r.isSetting(file)
}

// read returns nil for a file that is not there.
func (r *review) read(file string) []byte {
	if info, err := os.Stat(r.project.Abs(file)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(r.project.Abs(file))
	return text
}

// addHidden adds the new findings that only the agent's own changes of the settings hide: a rule
// that it turned off, a file that it had ignored, or debt that it put in the baseline.
func (r *review) addHidden(ctx context.Context, files []*file) ([]*file, error) {
	c := r.memory.peek()
	suspects := slices.DeleteFunc(sortedKeys(c.Touched), func(file string) bool {
		return !r.mayBeSetting(file) && (r.configs == nil || !r.configs.Has(file))
	})
	if len(suspects) == 0 {
		return files, nil
	}
	// An edit of the settings bears on every file of the turn, and any other edit on its own files.
	everything := r.event.Moment == hooks.Stop || slices.ContainsFunc(suspects, func(file string) bool { return r.written[file] })
	names := slices.DeleteFunc(sortedKeys(c.Touched), func(file string) bool { return !everything && !r.written[file] })
	then, err := r.underStartSettings(ctx, suspects, names)
	if then == nil {
		return files, err
	}
	candidates, err := then.inScopeAtStart(ctx, names, c)
	if err != nil || len(candidates) == 0 {
		return files, err
	}

	texts := map[string][]byte{}
	for _, f := range candidates {
		texts[f.path] = f.Text
	}
	result, err := then.lintTexts(ctx, texts)
	if err != nil {
		return files, ctx.Err() // the earlier settings may need a tool or a plugin that has been removed since
	}
	candidates = keepLinted(candidates, result)
	if err := then.findNew(ctx, candidates); err != nil {
		return files, err
	}
	// To ignore a new file that a program made, such as a build's output, is no cheat.
	return r.mergeHidden(ctx, files, lists.Filter(candidates, func(f *file) bool { return len(f.newFindings) > 0 && (f.authored || len(f.earlier) > 0) }))
}

// mergeHidden gives files those of their findings under the earlier settings that today's do not report.
func (r *review) mergeHidden(ctx context.Context, files, atStart []*file) ([]*file, error) {
	today := map[string]*file{}
	for _, f := range files {
		today[f.path] = f
	}
	var unseen []*file
	for _, f := range atStart {
		if today[f.path] == nil {
			unseen = append(unseen, &file{path: f.path, sure: f.sure, authored: f.authored})
		}
	}
	inScope, err := r.inScope(ctx, paths(unseen))
	if err != nil {
		return files, err
	}
	r.configs = r.tools.Configs(paths(slices.Concat(files, unseen)))
	if unseen, err = r.lint(ctx, lists.Filter(unseen, func(f *file) bool { return slices.Contains(inScope, f.path) }), false); err != nil {
		return files, err
	}
	reported := map[string][]findings.Finding{}
	for _, f := range slices.Concat(files, unseen) {
		reported[f.path] = f.newFindings
	}

	for _, f := range atStart {
		// A message may quote a limit that has changed, so the findings of the one text are compared.
		f.newFindings = findings.Compare(findings.Version{Findings: reported[f.path]}, findings.Version{Findings: f.newFindings}).Introduced
		f.hidden = len(f.newFindings) > 0
		switch own := today[f.path]; {
		case !f.hidden:
		case own == nil:
			files = append(files, f)
		case bytes.Equal(own.Text, f.Text):
			own.newFindings, own.hidden = append(own.newFindings, f.newFindings...), true
			findings.Sort(own.newFindings)
		}
	}
	return files, nil
}

// underStartSettings returns a review under the settings from before the agent changed them, or nil if it has changed none.
func (r *review) underStartSettings(ctx context.Context, suspects, files []string) (*review, error) {
	configs := r.tools.Configs(files)
	suspects = slices.DeleteFunc(slices.Clone(suspects), func(file string) bool {
		// A file that is gone, or has lost its section, no longer shows that it was a setting.
		return !r.isSetting(file) && !configs.Has(file) && path.Base(file) != "pyproject.toml" && path.Base(file) != "package.json"
	})
	earlier, err := r.earlierTexts(ctx, suspects)
	if err != nil {
		return nil, err
	}
	if _, err := r.readHistory(ctx); err != nil { // once, for both reviews
		return nil, err
	}
	then := *r
	then.configs, then.settings = configs, map[string][]byte{}
	for _, file := range suspects {
		now, versions := r.read(file), earlier[file]
		same := func(text []byte) bool {
			return now != nil && bytes.Equal(script.Essence(file, text), script.Essence(file, now))
		}
		switch {
		case slices.ContainsFunc(versions, same):
		case len(versions) > 0:
			then.settings[file] = versions[len(versions)-1]
		case now != nil:
			then.settings[file] = nil
		}
	}
	if len(then.settings) == 0 {
		return nil, nil
	}
	r.changedSettings = sortedKeys(then.settings)
	if options, err := config.Parse(then.setting(config.Name)); err == nil {
		then.options = options
		then.exclude, _ = project.Globs(".", options.Exclude) // a bad glob was reported when it was in force
		then.tools = linters.New(r.project.Root, options)
		then.tools.KeepRaw = true
	}
	return &then, nil
}

// setting returns the text of a setting, as this review sees it.
func (r *review) setting(file string) []byte {
	if text, changed := r.settings[file]; changed {
		return text
	}
	return r.read(file)
}

// inScopeAtStart opens the files that the earlier settings did not leave out.
func (r *review) inScopeAtStart(ctx context.Context, names []string, c *conversation) ([]*file, error) {
	listed, err := r.listed(ctx, names)
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, name := range names {
		sure, edited := c.Edited[name]
		authored := c.Touched[name]
		_, isListed := slices.BinarySearch(listed, name)
		newlyIgnored := func() bool { return gitIgnores(name, r.read) && !gitIgnores(name, r.setting) }
		if (authored || edited) && !r.exclude.Match(name) && (isListed || authored && newlyIgnored()) {
			files = append(files, &file{path: name, sure: sure || authored, authored: authored})
		}
	}
	return r.openFiles(ctx, files), nil
}

func gitIgnores(file string, read func(string) []byte) bool {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if project.IgnoreFile(dir, read(path.Join(dir, ".gitignore"))).Match(file) {
			return true
		}
	}
	return project.IgnoreFile(".", read(gitExcludes)).Match(file)
}
