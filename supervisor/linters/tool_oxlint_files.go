package linters

import (
	"context"
	"regexp"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// minified matches the names that Oxlint passes over without a word, whatever the configuration says.
var minified = regexp.MustCompile(`[._-]min\.[^/]*$`)

// isLinted says whether Oxlint looks at a file. Its report only says at how many.
type isLinted func(file string) bool

// lintedFiles asks Oxlint for the files that it looks at.
func (o *oxlint) lintedFiles(ctx context.Context, files []string) (isLinted, error) {
	out, err := o.capture(ctx, o.args("--debug=files"), files)
	if err != nil {
		return nil, err
	} else if out.Code != 0 {
		return nil, o.failure(out)
	}
	isLine := lineSet(string(out.Stdout))
	return func(file string) bool { return isLine(strings.ReplaceAll(file, `\`, "/")) }, nil
}

// lintedByCount finds the files that Oxlint looks at from how many they are, by halving. Few starts are
// needed, since the ignored files that we know of have been left out, and the rest lie together.
func (o *oxlint) lintedByCount(ctx context.Context, files []string, count int, found map[string]bool) error {
	if count == 0 || count >= len(files) {
		for _, file := range files[:min(count, len(files))] {
			found[file] = true
		}
		return nil
	}
	first := files[:len(files)/2]
	r, _, err := o.run(ctx, first)
	if err != nil {
		return err
	}
	if err := o.lintedByCount(ctx, first, r.linted, found); err != nil {
		return err
	}
	return o.lintedByCount(ctx, files[len(first):], max(count-r.linted, 0), found)
}

// unignored leaves out what the configuration ignores. The first versions lint a named file of an ignored folder.
func (o *oxlint) unignored(ctx context.Context, files []string) ([]string, error) {
	settings, err := o.readSettings(ctx)
	return lists.Without(files, settings.ignored.Match), err
}

// addClean gives an entry to each file that Oxlint looked at and had nothing to say about, and a
// finding to each that it passed over unasked.
func (o *oxlint) addClean(ctx context.Context, result Result, files []string, linted int, list func() (isLinted, error)) (err error) {
	looked := isLinted(func(string) bool { return true })
	switch {
	case linted == len(files):
	case o.has("--debug"):
		looked, err = list()
	default:
		found := map[string]bool{}
		looked = func(file string) bool { return found[file] }
		silent := lists.Without(files, func(file string) bool { return result[file] != nil || minified.MatchString(file) })
		err = o.lintedByCount(ctx, silent, max(linted-len(result), 0), found)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		switch _, reported := result[file]; {
		case reported:
		case looked(file):
			result[file] = nil
		case minified.MatchString(file):
			owner, there := o.owner(file)
			if settings, err := owner.readSettings(ctx); err != nil {
				return err
			} else if !settings.ignored.Match(there) {
				result[file] = []findings.Finding{notLinted("oxlint takes a file with this name for minified, and skips it; rename it, or ignore it in the configuration")}
			}
		}
	}
	return nil
}

func (o *oxlint) ignoredFolders(ctx context.Context, nests []nest) []nest {
	return lists.Filter(nests, func(n nest) bool {
		// Oxlint enters a folder with a configuration for it whatever ignorePatterns says above.
		if n.configures(o.Tool) {
			return o.listedIn(".eslintignore", n)
		}
		settings, err := o.readSettings(ctx)
		return err == nil && settings.ignored.Match(o.local(n.dir)+"/file")
	})
}
