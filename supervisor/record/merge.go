package record

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"lintburn/supervisor/config"
)

// Part is one of the runs in a merged record.
type Part struct {
	ID    string       `json:"id"`
	Scope string       `json:"scope"` // without the shard
	Shard config.Shard `json:"shard,omitzero"`
	Ended Ending       `json:"ended"`
	Why   string       `json:"why,omitempty"`
}

// Origins returns the runs that a record describes: its parts, or else itself.
func (r *Run) Origins() []Part {
	if len(r.Parts) > 0 {
		return r.Parts
	}
	part := Part{ID: r.ID, Scope: strings.TrimSuffix(r.Scope, " --shard "+r.Shard), Ended: r.Ended, Why: r.Why}
	_ = part.Shard.UnmarshalText([]byte(r.Shard)) // with no shard, it is the whole
	return []Part{part}
}

// Named is a record with the name by which the user gave it.
type Named struct {
	Name string
	*Run
}

var shardFlag = regexp.MustCompile(` --shard[= ]\S+`)

// Merge adds up runs over different files, such as the shards of one night. If a shard is missing,
// the result is Unfinished, and says which. It can be merged again.
func Merge(runs []Named) (*Run, error) {
	if err := apart(runs); err != nil {
		return nil, err
	}
	runs = slices.SortedFunc(slices.Values(runs), func(a, b Named) int { return compareParts(a.Origins()[0], b.Origins()[0]) })
	all := &Run{SchemaVersion: SchemaVersion, Started: runs[0].Started, Rules: []Rule{}, Files: []File{}}
	var end time.Time
	var commands, agents, scopes, ids []string
	rules := map[string]Rule{}
	for _, run := range runs {
		all.Started = slices.MinFunc([]time.Time{all.Started, run.Started}, time.Time.Compare)
		end = slices.MaxFunc([]time.Time{end, run.Started.Add(time.Duration(run.Seconds * float64(time.Second)))}, time.Time.Compare)
		commands, agents = union(commands, shardFlag.ReplaceAllString(run.Command, "")), union(agents, run.Agent)
		all.Checks, all.Notes = union(all.Checks, run.Checks...), union(all.Notes, run.Notes...)
		all.Commits, all.Parts = append(all.Commits, run.Commits...), append(all.Parts, run.Origins()...)
		all.Decisions = append(all.Decisions, run.Decisions...)
		for _, f := range run.Files {
			if f.Diff != "" {
				f.Checks = union(slices.Clone(f.Checks), run.Checks...)
			}
			all.Files = append(all.Files, f)
		}
		all.Summary.Add(run.Summary)
		for _, rule := range run.Rules {
			AddRule(rules, rule)
		}
	}
	slices.SortFunc(all.Parts, compareParts)
	for _, part := range all.Parts {
		ids, scopes = append(ids, part.ID), union(scopes, part.Scope)
	}
	all.ID = uuid.NewSHA1(uuid.NameSpaceOID, []byte(strings.Join(ids, " "))).String()
	all.Seconds = end.Sub(all.Started).Seconds()
	all.Command, all.Agent, all.Scope = strings.Join(commands, "; "), strings.Join(agents, ", "), strings.Join(scopes, " + ")
	all.Ended, all.Why = ending(all.Parts)
	slices.SortStableFunc(all.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	all.foldProjectFindings(rules)
	for _, f := range all.Files {
		all.KeepChecksOf(f)
	}
	all.Rules = slices.AppendSeq(all.Rules, maps.Values(rules))
	all.Recount()
	all.addUpDecisions()
	return all, nil
}

// Add adds another run's counts.
func (s *Summary) Add(more Summary) {
	s.Found += more.Found
	s.Autofixed += more.Autofixed
	s.Fixed += more.Fixed
	s.Remaining += more.Remaining
	s.Skipped += more.Skipped
	s.Held += more.Held
	s.Declined += more.Declined
	s.Lines.Add(more.Lines)
	s.Evidence.Add(more.Evidence)
	s.Introduced += more.Introduced
	s.New += more.New
	s.Traded += more.Traded
	s.FilesLinted += more.FilesLinted
	s.FilesChanged += more.FilesChanged
	s.Attempts += more.Attempts
	s.Spend.Add(more.Spend)
}

// addUpDecisions keeps each decision once. It then also stands for what was declined in the shards
// that had too few files to come to it.
func (r *Run) addUpDecisions() {
	byTopic := map[[2]string]*Decision{}
	for _, d := range slices.Backward(r.Decisions) {
		byTopic[[2]string{d.Rule, d.Message}] = &Decision{Rule: d.Rule, Message: d.Message, Reason: d.Reason}
	}
	for _, f := range r.Files {
		seen := map[*Decision]bool{}
		for _, left := range f.Remaining {
			if d := byTopic[[2]string{left.Rule, left.Message}]; d != nil && left.Declined != "" {
				if d.Findings++; !seen[d] {
					d.Files, seen[d] = d.Files+1, true
				}
			}
		}
	}
	r.Decisions = nil
	for _, d := range byTopic {
		r.Decisions = append(r.Decisions, *d)
	}
	SortDecisions(r.Decisions)
}

func union(list []string, more ...string) []string {
	for _, text := range more {
		if text != "" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

func compareParts(a, b Part) int {
	return cmp.Or(strings.Compare(a.Scope, b.Scope), cmp.Compare(a.Shard.Index, b.Shard.Index))
}

// apart says why adding the runs up would count something twice.
func apart(runs []Named) error {
	owners := map[string]string{}
	for i, run := range runs {
		for _, earlier := range runs[:i] {
			if why := overlap(earlier.Origins(), run.Origins()); why != "" {
				return fmt.Errorf("%s and %s %s; give one report for each shard of one split", earlier.Name, run.Name, why)
			}
		}
		for _, f := range run.Files {
			if owner, taken := owners[f.Path]; taken && f.Path != "" {
				return fmt.Errorf("%s and %s overlap: both cover %s; only runs over different files add up", owner, run.Name, f.Path)
			}
			owners[f.Path] = run.Name
		}
	}
	return nil
}

func overlap(these, those []Part) string {
	for _, a := range these {
		for _, b := range those {
			switch {
			case a.ID == b.ID:
				return "hold the same run, " + Short(a.ID)
			case a.Scope != b.Scope:
			case a.Shard.Count == 0 || b.Shard.Count == 0:
				return "overlap: one of them was run without --shard"
			case a.Shard.Count != b.Shard.Count:
				return fmt.Sprintf("overlap: shards %s and %s are of different splits", a.Shard, b.Shard)
			case a.Shard == b.Shard:
				return "both hold shard " + a.Shard.String()
			}
		}
	}
	return ""
}

// Missing names the shards that a merged record lacks, or is "" if it has all.
func (r *Run) Missing() string { return missing(r.Parts) }

func missing(parts []Part) string {
	const listed = 8
	has := map[Part]bool{}
	for _, part := range parts {
		has[Part{Scope: part.Scope, Shard: part.Shard}] = true
	}
	var names []string
	for _, part := range parts {
		for i := 1; i <= part.Shard.Count && len(names) <= listed; i++ {
			if absent := (Part{Scope: part.Scope, Shard: config.Shard{Index: i, Count: part.Shard.Count}}); !has[absent] {
				has[absent], names = true, append(names, absent.Shard.String())
			}
		}
	}
	switch {
	case len(names) == 0:
		return ""
	case len(names) == 1:
		return "shard " + names[0] + " is missing"
	case len(names) > listed:
		names[listed] = "and more"
	}
	return "shards " + strings.Join(names, ", ") + " are missing"
}

// ending is the worst of the parts' endings, with the reasons of all.
func ending(parts []Part) (Ending, string) {
	worsening := []Ending{Finished, OutOfBudget, Interrupted, Unfinished, Failed}
	worst, reasons := 0, union(nil, missing(parts))
	if reasons != nil {
		worst = slices.Index(worsening, Unfinished)
	}
	for _, part := range parts {
		if part.Ended == Finished {
			continue
		}
		name := "run " + Short(part.ID)
		if part.Shard.Count > 0 {
			name = "shard " + part.Shard.String()
		}
		why, _, _ := strings.Cut(cmp.Or(part.Why, string(part.Ended)), "\n")
		worst, reasons = max(worst, slices.Index(worsening, part.Ended)), append(reasons, name+": "+why)
	}
	return worsening[worst], strings.Join(reasons, "; ")
}

// foldProjectFindings counts once the findings that belong to no file, since any shard may see them.
func (r *Run) foldProjectFindings(rules map[string]Rule) {
	for len(r.Files) > 1 && r.Files[1].Path == "" {
		kept, again := r.Files[0], r.Files[1]
		kept.Found += again.Found
		seen := map[[2]string]bool{}
		for _, left := range kept.Remaining {
			seen[[2]string{left.Rule, left.Message}] = true
		}
		for _, left := range again.Remaining {
			if !seen[[2]string{left.Rule, left.Message}] {
				kept.Remaining = append(slices.Clip(kept.Remaining), left)
				continue
			}
			kept.Found--
			r.Summary.Add(Summary{Found: -1, Remaining: -1, Skipped: -min(len(left.Skipped), 1)})
			AddRule(rules, Rule{Rule: left.Rule, Found: -1, Remaining: -1})
		}
		r.Files = r.Files[1:]
		r.Files[0] = kept
	}
}
