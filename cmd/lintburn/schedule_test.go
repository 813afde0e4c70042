package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"lintburn/supervisor/output"
)

func init() { scriptCommands["lift"] = lift }

// lift is `lift JOB.yml SCRIPT PLACE...`: it makes a shell script of parts of a job in docs/scheduled,
// so that what is shipped is what gets run. A place is a path of keys; an item of a list goes
// by its id or name. A mapping becomes variables, which yield to those that are set already.
// With no place, it copies a script.
func lift(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) == 2 {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o700))
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(docs("scheduled/"+args[0]))), 0o600))
		return
	}
	var document yaml.Node
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(docs("scheduled/"+args[0]))), &document))
	var script strings.Builder
	for _, place := range args[2:] {
		node := document.Content[0]
		for key := range strings.SplitSeq(place, "/") {
			if node = child(node, key); node == nil {
				ts.Fatalf("%s has no %s", args[0], place)
			}
		}
		fmt.Fprintln(&script, node.Value)
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode {
				fmt.Fprintln(&script, item.Value)
			} else if i%2 == 0 {
				fmt.Fprintf(&script, "export %[1]s=${%[1]s-%s}\n", item.Value, output.Command(node.Content[i+1].Value))
			}
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(script.String()), 0o600))
}

func child(node *yaml.Node, key string) *yaml.Node {
	for i, item := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && item.Value == key {
			return node.Content[i+1]
		}
		if node.Kind == yaml.SequenceNode && slices.ContainsFunc([]*yaml.Node{child(item, "id"), child(item, "name")},
			func(name *yaml.Node) bool { return name != nil && name.Value == key }) {
			return item
		}
	}
	return nil
}
