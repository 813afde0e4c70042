package agents

import (
	"fmt"
	"path/filepath"
	"strings"
)

// underPlainName moves the copy to a name that is special to no program, and says so in
// the prompt. The programs take some paths for their own or the user's settings:
// they refuse to edit such a file, and may obey what it holds.
func underPlainName(task Task) (Task, error) {
	before := task.Folder.File
	name := "copy-of-" + strings.ReplaceAll(strings.TrimLeft(filepath.Base(before), "."), "~", "-")
	if err := task.Folder.Move(name); err != nil {
		return task, err
	}
	task.Prompt = fmt.Sprintf("Your copy of %q is named %q. Edit it under that name.\n\n%s",
		task.File, name, strings.ReplaceAll(task.Prompt, before, task.Folder.File))
	return task, nil
}
