package checkreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
)

var (
	githubLevels   = map[findings.Severity]string{findings.Error: "error", findings.Warning: "warning", findings.Info: "notice"}
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub prints workflow commands, which GitHub Actions shows as annotations.
func writeGitHub(w io.Writer, r Report) error {
	output.Declare(w, output.SyntaxAnnotations)
	out := bufio.NewWriterSize(w, 64<<10)
	for _, f := range r.Findings {
		var place string
		if f.File != "" {
			place = "file=" + githubProperty.Replace(f.File) + ","
		}
		if f.File != "" && f.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,", f.Line, column(f))
		}
		command := fmt.Sprintf("::%s %stitle=%s::%s", githubLevels[f.Severity], place, githubProperty.Replace(f.Rule), githubMessage.Replace(f.Message))
		fmt.Fprintln(out, output.Line(command))
	}
	fmt.Fprintln(out, r.summary())
	return out.Flush()
}
