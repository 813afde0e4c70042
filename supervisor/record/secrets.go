package record

import (
	"bytes"
	"encoding/json"
	"strings"

	"lintburn/supervisor/secrets"
)

// noteSecrets makes the secrets in a run's commands known, so that they are masked when it is
// printed. A record that 0.1.0 wrote holds them as they were typed.
func (r *Run) noteSecrets() {
	lines := strings.Join(append([]string{r.Command}, r.Checks...), "\n")
	secrets.Known.Add(func() []secrets.Secret { return secrets.InCommand(lines, "a value in an earlier command") })
}

// Redacted returns the run with its secrets masked, for a format that escapes and cuts text in ways of its own.
func (r *Run) Redacted() (*Run, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	masked := secrets.Known.RedactJSON(text)
	if bytes.Equal(masked, text) {
		return r, nil
	}
	var redacted Run
	return &redacted, json.Unmarshal(masked, &redacted)
}
