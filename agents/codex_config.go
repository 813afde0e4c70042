package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"lintburn/sandbox"
)

// codexConfig is what we need of Codex's configuration, with all its layers merged.
type codexConfig struct {
	Profile  string                  `json:"default_permissions"`
	Profiles map[string]codexProfile `json:"permissions"`
	codexServices
}

// codexServices is what Codex connects to.
type codexServices struct {
	Providers map[string]struct {
		Key     string            `json:"env_key" toml:"env_key"`
		Headers map[string]string `json:"env_http_headers" toml:"env_http_headers"`
	} `json:"model_providers" toml:"model_providers"`
	Servers map[string]struct{ Command, URL string } `json:"mcp_servers" toml:"mcp_servers"`
}

// keyVariables names the variables that Codex itself sends to a provider.
func (s codexServices) keyVariables() (names []string) {
	for _, provider := range s.Providers {
		names = slices.AppendSeq(append(names, provider.Key), maps.Values(provider.Headers))
	}
	return names
}

// noServers returns the setting that turns off each MCP server, since they run outside the sandbox.
func noServers(layers ...codexServices) string {
	entries := map[string]string{}
	for _, layer := range layers {
		// An entry needs a transport of its own, for when the attempt does not load the server's.
		for name, server := range layer.Servers {
			if server.Command != "" {
				entries[name] = `{enabled=false,command="false"}`
			} else if server.URL != "" {
				entries[name] = `{enabled=false,url="http://disabled.invalid"}`
			}
		}
	}
	return "mcp_servers=" + tomlTable(entries)
}

// codexAnswers is what Codex says of itself. Each field comes from another question.
type codexAnswers struct {
	Config       *codexConfig
	Requirements struct {
		Approvals []json.RawMessage `json:"allowedApprovalPolicies"`
	}
	AuthMethod string
	NeedsLogin bool `json:"requiresOpenaiAuth"`
}

// askConfig asks Codex's app server, which alone knows every layer, and whether the project's own is trusted.
func (c *codex) askConfig(ctx context.Context, task Task, overrides []string) (answers codexAnswers, err error) {
	const questions = 4
	feed, stdin, err := os.Pipe()
	if err != nil {
		return answers, err
	}
	defer feed.Close()
	defer stdin.Close()
	// The answer about the login waits for any refresh of it, which an exit must not cut short.
	fmt.Fprintf(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"lintburn","version":"0"}}}
{"method":"initialized"}
{"id":2,"method":"config/read","params":{"cwd":%s}}
{"id":3,"method":"configRequirements/read"}
{"id":4,"method":"getAuthStatus","params":{}}
`, tomlString(realPath(task.Project)))

	answered, complaint, stderr := 0, "", sandbox.NewExcerpt(maxWords)
	output := &lines{each: func(line []byte) {
		reply := struct {
			ID     int
			Result *codexAnswers
			Error  struct{ Message string }
		}{Result: &answers}
		if !decodeEvent(line, &reply) || reply.ID == 0 {
			return
		}
		complaint = cmp.Or(complaint, reply.Error.Message)
		answered++
		if answered == questions {
			stdin.Close() // It drops the questions that are open when its input ends.
		}
	}}
	argv := slices.Concat([]string{c.program, "app-server", "-c", "analytics.enabled=false", "-c", "features.plugins=false"}, overrides, configArgs(task.Args))
	code, err := askStreaming(ctx, codexName, sandbox.Command{Argv: argv, Feed: feed, Stdout: output, Stderr: stderr})
	if err != nil {
		return answers, err
	}
	if answers.Config == nil {
		return answers, cannotStart(codexName, "it did not tell its configuration: "+cmp.Or(shorten(complaint), shorten(stderr.String()), fmt.Sprint("exit ", code)))
	}
	return answers, nil
}

// readProfileFile returns the permissions of the file that --profile names as -c arguments,
// since the app server does not take that flag, and the file's services.
func readProfileFile(userArgs []string) (overrides []string, services codexServices, err error) {
	names := flagValues(userArgs, "-p", "--profile")
	if len(names) == 0 {
		return nil, services, nil
	}
	var file struct {
		permissionKeys
		codexServices
	}
	path := filepath.Join(codexHome(), names[0]+".config.toml")
	text, err := os.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(withoutBOM(text), &file)
	}
	var settings strings.Builder
	if err == nil {
		err = toml.NewEncoder(&settings).SetTablesInline(true).Encode(file.permissionKeys)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, services, cannotStart(codexName, fmt.Sprintf("%s does not load: %v", path, err))
	}
	for line := range strings.Lines(settings.String()) {
		overrides = append(overrides, "-c", strings.TrimSpace(line))
	}
	return overrides, file.codexServices, nil
}

// permissionKeys are passed on as they are written.
type permissionKeys struct {
	Profile  string `toml:"default_permissions,omitempty"`
	Profiles any    `toml:"permissions,omitempty"`
}

// configArgs returns those of the user's arguments that every command of Codex takes.
func configArgs(userArgs []string) (args []string) {
	for _, names := range [][]string{{"--config", "-c"}, {"--enable"}, {"--disable"}} {
		for _, value := range flagValues(userArgs, names...) {
			args = append(args, names[0], value)
		}
	}
	return args
}

func profileArgs(userArgs []string) (args []string) {
	for _, name := range flagValues(userArgs, "-p", "--profile") {
		args = append(args, "--profile", name)
	}
	return args
}
