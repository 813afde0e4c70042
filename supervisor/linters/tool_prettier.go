package linters

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

var prettierTool = Tool{
	Name:    "prettier",
	Package: "prettier",
	oldest:  "2.0.0",
	since:   since{"--ignore-unknown": "2.1.0", "--no-error-on-unmatched-pattern": "2.3.0"},
	configs: slices.Concat(withEndings(".prettierrc", "", ".json", ".json5", ".yaml", ".yml", ".toml"),
		withEndings(".prettierrc", scriptEndings...), withEndings("prettier.config", scriptEndings...)),
	sections:   inPackageJSON("prettier"),
	companions: []string{".prettierignore", ".editorconfig"},
	handles:    byExtension(scripts, components, styles, data, documents),
	portable:   prettierPortable,
	formatter:  func(w *Workspace) formatter { return prettier{w, []string{"--ignore-unknown"}} },
}

// Oxfmt takes Prettier's flags and ignore file.
var oxfmtTool = Tool{
	Name:       "oxfmt",
	Package:    "oxfmt",
	since:      since{oxfmtNests: "0.84.0", repeatable: "0.84.0"},
	configs:    append([]string{".oxfmtrc.json", ".oxfmtrc.jsonc"}, withEndings("oxfmt.config", scriptEndings...)...),
	companions: prettierTool.companions,
	handles:    prettierTool.handles,
	portable:   oxfmtPortable,
	formatter:  func(w *Workspace) formatter { return prettier{w, nil} },
}

type prettier struct {
	*Workspace
	extra []string
}

func (p prettier) format(ctx context.Context, files []string) error {
	_, err := p.run(ctx, "--write", files)
	return err
}

func (p prettier) unformatted(ctx context.Context, files []string) ([]string, error) {
	return p.run(ctx, "--list-different", files)
}

var prettierCrash = regexp.MustCompile(`(?m)^\[error\] (.+?): ((?:Range|Type|Reference)?Error: .*)$`)

// run returns the files that the formatter listed.
func (p prettier) run(ctx context.Context, mode string, files []string) ([]string, error) {
	args := slices.Concat(p.supported(mode, "--no-error-on-unmatched-pattern"), p.supported(p.extra...), p.Invocation.Arguments())
	// A workspace with a configuration of its own is still subject to the project's ignore file.
	if ignore := p.Above(".prettierignore"); ignore != p.abs(".prettierignore") && strings.HasPrefix(ignore, p.set.root+"/") && !hasFlag(args, "--ignore-path") {
		args = append(args, "--ignore-path="+ignore)
	}
	out, err := p.checkWrites(p.capture(ctx, args, files))
	if err != nil {
		return nil, err
	}
	isLine, complaints := lineSet(string(out.Stdout)+"\n"), string(out.Stderr)
	listed := lists.Filter(files, func(file string) bool {
		return isLine(file) || isLine(strings.ReplaceAll(file, `\`, "/"))
	})
	// Exit code 2 is for a broken configuration and for a file that does not parse alike. Only the
	// second points into one of our files.
	unparsed := func(file string) bool {
		return strings.Contains(complaints, "["+file+":") || strings.Contains(complaints, "[error] "+file+": ") ||
			strings.Contains(complaints, p.abs(file))
	}
	// Prettier reports a file that it crashed on much as it does one that does not parse.
	if crash := prettierCrash.FindStringSubmatch(complaints); crash != nil && slices.Contains(files, crash[1]) {
		return nil, &Broken{Workspace: p.Workspace, Code: out.Code, Words: crash[2], at: crash[1]}
	}
	loaded := !strings.Contains(complaints, "Invalid configuration")
	if out.Code == 0 || out.Code == 1 && len(listed) > 0 || out.Code == 2 && loaded && slices.ContainsFunc(files, unparsed) {
		return listed, nil
	}
	return nil, p.failure(out)
}

// prettierPortable holds where the only ignore file is the root's, and no plugin can depend on the folder.
func prettierPortable(w *Workspace) bool {
	ignore := w.Above(".prettierignore")
	return (ignore == "" || filepath.Dir(ignore) == w.set.root) && !bytes.Contains(w.ownText(), []byte("plugins"))
}

const oxfmtNests = "is known to find nested configurations"

func oxfmtPortable(w *Workspace) bool { return w.has(oxfmtNests) && prettierPortable(w) }
