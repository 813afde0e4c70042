package linters

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

// located is a finding as a report gives it: File is the path that the tool printed.
type located struct {
	findings.Finding
	utf16 bool // whether Column still counts UTF-16 units
}

type sarifRun struct {
	Tool struct {
		Driver     struct{ Rules []sarifRule }
		Extensions []struct{ Rules []sarifRule }
	}
	Invocations []struct {
		ExecutionSuccessful        *bool
		ToolExecutionNotifications []sarifResult
	}
	OriginalURIBaseIDs map[string]sarifArtifact
	Artifacts          []struct{ Location sarifArtifact }
	ColumnKind         string
	Results            *[]json.RawMessage // absent if the tool did not get to look
}

type sarifRule struct {
	ID, HelpURI          string
	Help                 sarifMessage
	MessageStrings       map[string]sarifMessage
	DefaultConfiguration struct{ Level string }
}

type sarifMessage struct {
	Text, ID  string
	Arguments []string
}

type sarifArtifact struct {
	URI, URIBaseID string
	Index          *int
}

type sarifResult struct {
	RuleID, Level, Kind, BaselineState string
	RuleIndex                          *int
	Rule                               struct{ ID string }
	Message                            sarifMessage
	Suppressions                       []struct{ Status string }
	Locations                          []struct {
		PhysicalLocation struct {
			ArtifactLocation sarifArtifact
			Region           struct{ StartLine, StartColumn, EndLine int }
		}
	}
}

// readSARIF reads a log of version 2.1.0.
func readSARIF(text []byte) ([]located, error) {
	var log struct{ Runs *[]sarifRun }
	if err := decodeReport(text, &log); err != nil {
		return nil, err
	} else if log.Runs == nil {
		return nil, errors.New(`it has no "runs"`)
	}
	var list []located
	for _, run := range *log.Runs {
		unread, err := run.failures()
		if err != nil {
			return nil, err
		}
		list = append(list, unread...)
		rules := map[string]sarifRule{}
		for _, component := range append(run.Tool.Extensions, run.Tool.Driver) {
			for _, rule := range component.Rules {
				rules[rule.ID] = rule
			}
		}
		for _, raw := range *cmp.Or(run.Results, new([]json.RawMessage)) {
			var result sarifResult
			if err := json.Unmarshal(raw, &result); err != nil {
				return nil, err
			}
			if result.stands() {
				f := run.finding(result, rules)
				f.Raw = raw
				list = append(list, f)
			}
		}
	}
	return list, nil
}

// failures returns the files that the tool could not judge, or an error if it failed as a whole.
func (run sarifRun) failures() ([]located, error) {
	var unread []located
	for _, invocation := range run.Invocations {
		for _, note := range invocation.ToolExecutionNotifications {
			if note.Level != "error" {
				continue
			}
			f := run.finding(note, nil)
			f.Rule = findings.NotLinted
			if f.File == "" {
				return nil, fmt.Errorf("it reports a failure: %s", f.Message)
			}
			unread = append(unread, f)
		}
		if worked := invocation.ExecutionSuccessful; worked != nil && !*worked && len(unread) == 0 {
			return nil, errors.New("it says that the run failed")
		}
	}
	return unread, nil
}

func (r sarifResult) stands() bool {
	suppressed := slices.ContainsFunc(r.Suppressions, func(s struct{ Status string }) bool { return s.Status == "" || s.Status == "accepted" })
	return !suppressed && r.Kind != "pass" && r.Kind != "notApplicable" && r.BaselineState != "absent"
}

func (run sarifRun) finding(r sarifResult, rules map[string]sarifRule) located {
	id := cmp.Or(r.RuleID, r.Rule.ID, element(run.Tool.Driver.Rules, r.RuleIndex).ID)
	rule := rules[id]
	level := cmp.Or(r.Level, rule.DefaultConfiguration.Level, "warning")
	if r.Kind == "informational" {
		level = "none"
	}
	message := cmp.Or(r.Message.Text, rule.MessageStrings[r.Message.ID].Text)
	var arguments []string
	for i, argument := range r.Message.Arguments {
		arguments = append(arguments, fmt.Sprintf("{%d}", i), argument)
	}
	f := findings.Finding{Rule: id, Message: strings.NewReplacer(arguments...).Replace(message),
		Severity: severityOf(level), Help: rule.Help.Text, URL: rule.HelpURI}
	if len(r.Locations) > 0 {
		place := r.Locations[0].PhysicalLocation
		f.File, f.Line, f.Column, f.EndLine = run.path(place.ArtifactLocation), place.Region.StartLine, place.Region.StartColumn, place.Region.EndLine
	}
	return located{f, run.ColumnKind != "unicodeCodePoints"}
}

func (run sarifRun) path(artifact sarifArtifact) string {
	if artifact.URI == "" {
		artifact = element(run.Artifacts, artifact.Index).Location
	}
	file := uriPath(artifact.URI)
	for range len(run.OriginalURIBaseIDs) { // A base may rest on another, and a cycle must end.
		if file == "" || path.IsAbs(file) || artifact.URIBaseID == "" {
			break
		}
		artifact = run.OriginalURIBaseIDs[artifact.URIBaseID]
		file = path.Join(uriPath(artifact.URI), file)
	}
	return file
}

// uriPath is lenient, since many tools print a plain path where a URI belongs.
func uriPath(uri string) string {
	for _, scheme := range []string{"file://localhost", "file://", "file:"} {
		uri = strings.TrimPrefix(uri, scheme)
	}
	if decoded, err := url.PathUnescape(uri); err == nil {
		return decoded
	}
	return uri
}

func element[T any](list []T, index *int) (item T) {
	if index != nil && *index >= 0 && *index < len(list) {
		item = list[*index]
	}
	return item
}
