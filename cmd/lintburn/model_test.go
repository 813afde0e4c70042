package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"lintburn/testdata/mockmodel"
)

func init() { scriptCommands["model"] = model }

// model starts the mock model, and points the pinned agents at it:
//
//	model edit PATH OLD_FILE NEW_FILE   answer with that edit
//	model say FILE                      answer with that text, and call no tool
//	model fail STATUS [TYPE]            answer with an HTTP error
//	model look LOG PATH...              read each file, and with Codex the environment; write what came of it to LOG
//	model limit PATH OLD_FILE NEW_FILE  answer with that edit, and then with a rate limit
func model(ts *testscript.TestScript, _ bool, args []string) {
	var script mockmodel.Script
	switch args[0] {
	case "edit":
		script = mockmodel.Play(mockmodel.Edit{Path: args[1], Old: ts.ReadFile(args[2]), New: ts.ReadFile(args[3])})
	case "say":
		script = mockmodel.Play(mockmodel.Say(ts.ReadFile(args[1])))
	case "limit":
		script = mockmodel.Play(mockmodel.Edit{Path: args[1], Old: ts.ReadFile(args[2]), New: ts.ReadFile(args[3])}, mockmodel.Fail{Status: 429, RetryAfter: 30})
	case "fail":
		status, err := strconv.Atoi(args[1])
		ts.Check(err)
		script = mockmodel.Play(mockmodel.Fail{Status: status, Type: strings.Join(args[2:], "")})
	case "look":
		script = look(ts.MkAbs(args[1]), args[2:])
	default:
		ts.Fatalf("model: unknown script %q", args[0])
	}
	server := mockmodel.Start(script)
	ts.Defer(server.Close)
	env, err := server.Home(ts.Getenv("HOME"))
	ts.Check(err)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
}

func look(log string, paths []string) mockmodel.Script {
	return func(request mockmodel.Request) mockmodel.Step {
		var steps []mockmodel.Step
		for _, path := range paths {
			steps = append(steps, mockmodel.Read(request.API, path))
		}
		if request.API == mockmodel.OpenAI { // The search takes in the run's mirror.
			steps = append(steps, mockmodel.Shell(`env; rg -uu --no-messages _KEY= "$WORK"`))
		}
		if err := os.WriteFile(log, []byte(strings.Join(request.Results, "\n")), 0o600); err != nil {
			return mockmodel.Fail{Status: 400, Message: err.Error()}
		}
		return mockmodel.Play(steps...)(request)
	}
}
