package mockmodel

// Copilot returns the KEY=VALUE pairs that point Copilot CLI here, over Anthropic's API, and keep it off the network.
func (s *Server) Copilot() []string {
	return []string{"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4.5",
		"COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=" + s.URL, "COPILOT_PROVIDER_API_KEY=dummy"}
}

// CopilotShell has Copilot CLI run a command.
func CopilotShell(command string) Step {
	return Call{Name: "bash", Input: map[string]string{"command": command, "description": "Run it"}}
}
