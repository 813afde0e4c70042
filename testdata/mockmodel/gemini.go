package mockmodel

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Gemini sets up a scratch home for Gemini CLI, and returns the KEY=VALUE pairs that point it here.
func (s *Server) Gemini(home string) ([]string, error) {
	const settings = `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
		"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "tools": {"useRipgrep": false}}`
	dir := filepath.Join(home, ".gemini")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	env := []string{"GOOGLE_GEMINI_BASE_URL=" + s.URL, "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=true", "METADATA_SERVER_DETECTION=none"}
	return env, os.WriteFile(filepath.Join(dir, "settings.json"), []byte(settings), 0o600)
}

// GeminiShell has Gemini CLI run a command.
func GeminiShell(command string) Step {
	return Call{Name: "run_shell_command", Input: map[string]string{"command": command}}
}

func parseGemini(body []byte) (Request, error) {
	var sent struct {
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	request := Request{API: Google, Body: body}
	err := json.Unmarshal(body, &sent)
	for _, content := range sent.Contents {
		for _, part := range content.Parts {
			text := part.Text
			if answer := part.FunctionResponse; answer != nil {
				text = answer.Response.Output + answer.Response.Error
				request.Results = append(request.Results, text)
			} else if content.Role == "user" {
				request.Prompt += text
			}
			request.News += text
		}
		if content.Role == "model" {
			request.News = ""
		}
	}
	return request, err
}

func geminiEvents(request Request, step Step) []event {
	var part string
	switch step := step.(type) {
	case Say:
		part = `"text":` + encode(step)
	case Call:
		part = fmt.Sprintf(`"functionCall":{"name":%s,"args":%s}`, encode(step.Name), encode(step.Input))
	}
	return []event{{fields: fmt.Sprintf(`"candidates":[{"content":{"role":"model","parts":[{%s}]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":%d}`, part, request.InputTokens(), OutputTokens)}}
}
