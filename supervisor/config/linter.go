package config

import (
	"fmt"
	"os"
	"slices"

	"mvdan.cc/sh/v3/shell"
)

// Linter declares a tool that lintburn does not know. Its commands start in the project root, with
// the names of files as further arguments.
type Linter struct {
	Name      string  `toml:"name"`
	Files     List    `toml:"files"` // globs, as in a .gitignore
	Lint      Command `toml:"lint"`
	Output    string  `toml:"output"` // what Lint prints: "sarif", "agent" or "eslint"
	Fix       Command `toml:"fix"`
	Format    Command `toml:"format"`
	Config    List    `toml:"config"` // the names of its configuration files
	CrossFile bool    `toml:"cross-file"`
}

// Command is a program and its arguments. The file may give it as one line.
type Command []string

// UnmarshalText splits a line into words as a shell would, without running one.
func (c *Command) UnmarshalText(text []byte) (err error) {
	if *c, err = shell.Fields(string(text), os.Getenv); err != nil {
		return fmt.Errorf("%q is not one plain command (%w); put a pipeline in a script", text, err)
	}
	return nil
}

func validateLinters(linters []Linter) error {
	empty := func(c Command) bool { return c != nil && (len(c) == 0 || c[0] == "") }
	for i, l := range linters {
		var needs string
		switch {
		case l.Name == "":
			return fmt.Errorf("linter number %d needs a name", i+1)
		case slices.ContainsFunc(linters[:i], func(other Linter) bool { return other.Name == l.Name }):
			needs = "a name of its own"
		case len(l.Files) == 0:
			needs = `files, such as ["*.sh"]`
		case l.Lint == nil:
			needs = "a lint command"
		case empty(l.Lint) || empty(l.Fix) || empty(l.Format):
			needs = "a program in each of its commands"
		case !slices.Contains([]string{"sarif", "agent", "eslint"}, l.Output):
			needs = `output = "sarif", "agent" or "eslint"`
		default:
			continue
		}
		return fmt.Errorf("linter %q needs %s", l.Name, needs)
	}
	return nil
}
