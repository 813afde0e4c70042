package linters

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// since gives the first version that has a feature: a flag, or a few words that an adapter asks for.
type since map[string]string

// has reports whether the workspace's install has a feature. One of unknown version counts as the newest.
func (w *Workspace) has(feature string) bool { return w.atLeast(w.since[feature]) }

func (w *Workspace) atLeast(version string) bool {
	return version == "" || w.release() == nil || !w.release().LessThan(semver.MustParse(version))
}

// supported leaves out the flags that the workspace's install does not have yet.
func (w *Workspace) supported(flags ...string) []string {
	return lists.Filter(flags, func(flag string) bool { return w.has(flagName(flag)) })
}

// readRelease returns the version of an npm tool, or nil. A prerelease counts as its release.
func (w *Workspace) readRelease() *semver.Version {
	text := w.packageVersion()
	if program, err := w.program(); text == "" && err == nil && program[0] == "yarn" { // Plug'n'Play keeps packages zipped
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		out, _ := sandbox.Capture(ctx, sandbox.Command{Argv: append(slices.Clone(program), "--version"), Dir: w.abs("."), Env: w.set.environment()}) // the next start says why not
		text = versionNumber.FindString(string(out.Stdout))
	}
	version, err := semver.NewVersion(text)
	if err != nil {
		return nil
	}
	return semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
}

// Unsupported is an install that lintburn cannot drive. Nothing is wrong with its configuration.
type Unsupported struct{ Fact, Remedy string }

func (u *Unsupported) Error() string { return u.Fact + ". " + u.Remedy }

// tooOld fails for an install from before the oldest version that lintburn works with.
func (w *Workspace) tooOld() error {
	if w.atLeast(w.oldest) {
		return nil
	}
	return &Unsupported{fmt.Sprintf("%s %s is too old for lintburn", w.Name, w.release()), fmt.Sprintf("Upgrade %s to %s or later.", w.Package, w.oldest)}
}

// unknownFlag matches how the tools refuse a flag, in the words of optionator, bpaf, clap and cobra.
var unknownFlag = regexp.MustCompile("Invalid option '(--[\\w.-]+)|`(--[\\w.-]+)\\S*` is not expected|no such flag: `(--[\\w.-]+)" +
	"|unexpected argument '(--[\\w.-]+)|unknown flag: (--[\\w.-]+)")

// refusedFlag fails if a tool has refused a flag that lintburn chose, and not the user.
func (w *Workspace) refusedFlag(args []string, out sandbox.Output) error {
	if out.Code == 0 || w.unversioned {
		return nil
	}
	match := unknownFlag.FindStringSubmatch(string(out.Stderr))
	if match == nil {
		return nil
	}
	flag := strings.Join(match[1:], "")
	isIt := func(word string) bool {
		return strings.Replace(flagName(word), "--no-", "--", 1) == strings.Replace(flag, "--no-", "--", 1)
	}
	if !slices.ContainsFunc(args, isIt) || slices.ContainsFunc(slices.Concat(w.set.options.LinterArgs, w.Invocation.Flags), isIt) {
		return nil
	}
	return &Unsupported{fmt.Sprintf("%s does not take %s, which lintburn passed to it", strings.TrimSpace(w.Name+" "+w.packageVersion()), flag),
		"Install a version of " + w.Name + " that has it. Your configuration is not at fault."}
}

// Version reads the tool's version from its npm package, or else asks the tool.
func (w *Workspace) Version(ctx context.Context) (string, error) {
	if w.unversioned {
		_, err := w.program()
		return "", err
	}
	if _, err := w.program(); err == nil {
		if version := w.packageVersion(); version != "" {
			return version, nil
		}
	}
	out, err := w.capture(ctx, []string{"--version"}, nil)
	if err == nil && out.Code != 0 {
		err = w.failure(out)
	}
	return versionNumber.FindString(string(out.Stdout)), err
}

// packageVersion is that of the tool's npm package, or "" if it has none here.
func (w *Workspace) packageVersion() string {
	var manifest struct{ Version string }
	if w.Package == "" || source.ReadJSON(w.npmFile(w.Package+"/package.json"), &manifest) != nil {
		return ""
	}
	return manifest.Version
}

var versionNumber = regexp.MustCompile(`\bv?\d+\.\d+\.\d+[\w.+-]*`)

// major is the first number of the version of the tool's npm package, or 0.
func (w *Workspace) major() int {
	first, _, _ := strings.Cut(w.packageVersion(), ".")
	major, _ := strconv.Atoi(first)
	return major
}
