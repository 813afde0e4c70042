// Package install adds lintburn's hook to an agent's settings in the project, and takes it out again.
package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"lintburn/prompt"
	"lintburn/supervisor/hooks"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// Site is one agent in one project.
type Site struct {
	Project *project.Project
	Agent   *hooks.Agent
	State   string // the project's state folder
}

// Status is how much of a hook is installed.
type Status uint8

// A hook is Partial when some of its events are missing, or its command or plugin is out of date.
const (
	Absent Status = iota
	Partial
	Installed
)

// SkillFile is where the agent's skill is, relative to the project root.
func (s Site) SkillFile() string { return path.Join(s.Agent.Skills, prompt.SkillName, "SKILL.md") }

// HasSkill reports whether the skill is installed.
func (s Site) HasSkill() bool {
	_, err := os.Stat(s.Project.Abs(s.SkillFile()))
	return err == nil
}

// Status reads the agent's settings.
func (s Site) Status() (Status, error) {
	text, err := s.read(s.Agent.File)
	if err != nil || !s.hasHook(text) {
		return Absent, err
	}
	with, err := s.with(text)
	if err != nil || !bytes.Equal(with, text) {
		return Partial, err
	}
	return Installed, nil
}

// Install adds what is missing of the hook, and reports whether anything was.
func (s Site) Install() (changed bool, err error) {
	before, err := s.read(s.Agent.File)
	if err != nil {
		return false, err
	}
	after, err := s.with(before)
	if err != nil || bytes.Equal(after, before) {
		return false, err
	}
	// Taking the hook out cannot tell an empty list or file of the user's from one that was ours.
	if without, _ := s.without(after); !s.hasHook(before) && before != nil && (without == nil || !bytes.Equal(without, before)) {
		text, _ := json.Marshal(original{sha256.Sum256(after), before})
		if err := write(s.originalFile(), text, 0o600); err != nil {
			return false, err
		}
	}
	return true, write(s.Project.Abs(s.Agent.File), after, 0o644)
}

// original is the bytes that settings had before an install gave them the Sum.
type original struct {
	Sum  [sha256.Size]byte
	Text []byte
}

func (s Site) originalFile() string { return filepath.Join(s.State, "hooks", "before-"+s.Agent.Name) }

// InstallSkill writes the skill, unless there is one: the user may have edited it.
func (s Site) InstallSkill() error {
	if s.HasSkill() {
		return nil
	}
	return write(s.Project.Abs(s.SkillFile()), []byte(prompt.Skill), 0o644)
}

// Uninstall takes the hook out, and reports whether it was there.
func (s Site) Uninstall() (changed bool, err error) {
	before, err := s.read(s.Agent.File)
	if err != nil || !s.hasHook(before) {
		return false, err
	}
	after, err := s.without(before)
	if err != nil || after != nil && bytes.Equal(after, before) {
		return false, err
	}
	var o original
	if text, err := os.ReadFile(s.originalFile()); err == nil && json.Unmarshal(text, &o) == nil && o.Sum == sha256.Sum256(before) {
		after = append([]byte{}, o.Text...)
	}
	err = s.put(s.Agent.File, after)
	if err == nil {
		_ = os.Remove(s.originalFile()) // there seldom is one
	}
	return true, err
}

// UninstallSkill removes the skill, unless the user has edited it.
func (s Site) UninstallSkill() (changed bool, err error) {
	text, err := s.read(s.SkillFile())
	if err != nil || string(source.Plain(text)) != prompt.Skill {
		return false, err
	}
	return true, s.put(s.SkillFile(), nil)
}

// call is what every command of ours holds.
func (s Site) call() string { return "lintburn hook " + s.Agent.Name }

func (s Site) hasHook(text []byte) bool {
	if s.Agent.Plugin != nil {
		return bytes.Contains(text, []byte("`lintburn hook install "))
	}
	doc, err := parse(text)
	if err != nil {
		return bytes.Contains(text, []byte(s.call()))
	}
	return doc.remove(s.call())
}

// with returns the text with the hook in it.
func (s Site) with(text []byte) ([]byte, error) {
	if s.Agent.Plugin != nil {
		if text != nil && !s.hasHook(text) {
			return nil, fmt.Errorf("%s is not lintburn's plugin; move it away, then install again", s.Agent.File)
		}
		return source.MatchLineEndings([]byte(s.Agent.Plugin(s.command())), text), nil
	}
	doc, err := parse(text)
	if err == nil {
		rewrite(&doc.root, s.call(), s.hideVariables)
		err = doc.add(s.Agent.Entries(s.command()), s.Agent.Versioned, s.call())
	}
	if err != nil {
		return nil, s.unusable(err)
	}
	return doc.text(), nil
}

// without returns the text with no hook in it, or nil if nothing else is left.
func (s Site) without(text []byte) ([]byte, error) {
	if s.Agent.Plugin != nil {
		return nil, nil
	}
	doc, err := parse(text)
	if err != nil {
		return nil, s.unusable(err)
	}
	doc.remove(s.call())
	if doc.empty(s.Agent.Versioned) {
		return nil, nil
	}
	return doc.text(), nil
}

func (s Site) unusable(err error) error {
	return fmt.Errorf("%s is left as it is: %w; correct that, then try again", s.Agent.File, err)
}

// read returns nil for a file that is not there.
func (s Site) read(file string) ([]byte, error) {
	text, err := os.ReadFile(s.Project.Abs(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// put writes a file, or for nil removes it with the folders that it leaves empty.
func (s Site) put(file string, text []byte) error {
	if _, err := os.Readlink(s.Project.Abs(file)); err == nil && text == nil && path.Ext(file) == ".json" {
		text = []byte("{}\n") // other projects may share what it links to
	}
	if text != nil {
		return write(s.Project.Abs(file), text, 0o644)
	}
	err := os.Remove(s.Project.Abs(file))
	for dir := path.Dir(file); dir != "." && unix.Rmdir(s.Project.Abs(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return err
}

// write replaces a file whole or not at all. A link to it stays one, and it keeps its mode.
func write(file string, text []byte, mode fs.FileMode) error {
	target, err := filepath.EvalSymlinks(file)
	if _, linkErr := os.Readlink(file); err != nil && linkErr == nil {
		return fmt.Errorf("%s links to a file that is not there; repair the link, then try again", file)
	} else if err == nil {
		file, err = target, unix.Access(target, unix.W_OK)
	} else {
		err = os.MkdirAll(filepath.Dir(file), 0o755)
	}
	if err == nil {
		err = renameio.WriteFile(file, text, mode, renameio.WithTempDir(filepath.Dir(file)))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", file, err)
	}
	return nil
}
