package install

import (
	"fmt"
	"io"
)

// Add is `hook install`: it installs the hook, and the skill if asked, and says what it did.
func (s Site) Add(out io.Writer, skill bool) error {
	agent := s.Agent
	before, _ := s.Status() // Install reports the same error.
	switch changed, err := s.Install(); {
	case err != nil:
		return err
	case before == Partial:
		fmt.Fprintf(out, "Updated the hook for %s in %s.\n", agent.Title, agent.File)
	case changed:
		fmt.Fprintf(out, "Added the hook for %s to %s. Commit that file to share it.\n", agent.Title, agent.File)
	default:
		fmt.Fprintf(out, "The hook for %s is already in %s.\n", agent.Title, agent.File)
	}
	if skill {
		if err := s.InstallSkill(); err != nil {
			return err
		}
		fmt.Fprintf(out, "The skill is in %s.\n", s.SkillFile())
	}
	if agent.Approval != "" {
		fmt.Fprintln(out, agent.Approval)
	}
	if !s.Reachable() {
		fmt.Fprintln(out, "It does nothing until lintburn is on the PATH, or among the project's npm dependencies.")
	}
	return nil
}

// Remove is `hook uninstall`: it takes the hook and its skill out, and says what it did.
func (s Site) Remove(out io.Writer) error {
	switch changed, err := s.Uninstall(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(out, "Removed the hook for %s from %s.\n", s.Agent.Title, s.Agent.File)
	default:
		fmt.Fprintf(out, "%s has no lintburn hook in this project.\n", s.Agent.Title)
	}
	switch changed, err := s.UninstallSkill(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(out, "Removed the skill %s.\n", s.SkillFile())
	case s.HasSkill():
		fmt.Fprintf(out, "Left %s, which has been edited.\n", s.SkillFile())
	}
	return nil
}
