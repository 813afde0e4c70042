package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lintburn/supervisor/output"
	"lintburn/testdata/mockmodel"
)

// sleeper stands in for an agent, under the name that Ultracite starts. For each attempt at a file
// the next line of its plan says how long to take, and which prepared text to leave.
const sleeper = `#!/bin/sh
[ "$1" = --version ] && { echo 1.0.0; exit; }
prompt=$(cat)
file=${LINTBURN_FILE:-$(echo "$prompt" | sed -n 's/^File: //p')}
plan=$SIDE/plans/${file##*/}
{ read -r seconds text; [ "${LINTBURN_ATTEMPT:-1}" = 1 ] || read -r seconds text; } <"$plan"
[ "$seconds" = 0 ] || sleep "$seconds"
[ "$text" = none ] || cp "$plan.fixed" "$file"
`

func (b *bench) sample(name string) string {
	return string(must(os.ReadFile(filepath.Join(b.testdata, "samples", name))))
}

func (b *bench) smallProject() *site {
	return b.newSite("bench", map[string]string{".oxlintrc.json": b.sample("oxlintrc.json"), ".oxfmtrc.json": "{}\n"})
}

// addDebt adds a file with some findings, and the sleeper's plan for it.
func (b *bench) addDebt(s *site, name string, findings int, plan string) {
	var bad, good []string
	for n := range findings {
		bad = append(bad, strings.Replace(b.sample("nested.ts"), "tier", fmt.Sprint("tier", n), 1))
		good = append(good, strings.Replace(b.sample("flat.ts"), "tier", fmt.Sprint("tier", n), 1))
	}
	plans := "../plans/" + filepath.Base(name)
	s.write(map[string]string{name: strings.Join(bad, "\n"), plans: plan, plans + ".fixed": strings.Join(good, "\n"), "../bin/claude": sleeper})
}

func (s *site) sleeper() string { return "--agent-cmd=" + filepath.Join(s.side, "bin", "claude") }

func (b *bench) agents() {
	table("work", "lintburn", "Ultracite", "faster")
	for _, c := range []struct {
		what           string
		files, seconds int
		flags          []string
	}{
		{"24 files, an agent that takes 1 s", 24, 1, nil},
		{"40 files, an instant agent", 40, 0, nil},
		{"12 files, an agent that takes 1 s, `--jobs 1`", 12, 1, []string{"--jobs=1"}},
	} {
		s := b.smallProject()
		for n := range c.files {
			b.addDebt(s, fmt.Sprintf("src/f%d.ts", n), 1, fmt.Sprintf("%d fixed\n", c.seconds))
		}
		ours := s.commit().median(3, 0, append([]string{b.lintburn, "fix", s.sleeper()}, c.flags...)...)
		theirs := s.median(1, 0, b.ultracite, "fix", "--claude")
		row(c.what, ours.String(), theirs.String(), ratio(theirs, ours))
	}
}

// schedule compares with a bound that no order of the work can beat: all slots busy to the end.
func (b *bench) schedule() {
	const files, jobs = 200, 12
	s, random := b.smallProject(), rand.New(rand.NewPCG(1, 2))
	var total, longest float64
	for n := range files {
		// Most files are small. The time follows their findings, give or take a half, and one in five needs a retry.
		findings := 1 + min(int(random.ExpFloat64()*5), 40)
		took, plan := 0.0, ""
		for _, text := range [][]string{{"none", "fixed"}, {"fixed"}}[min(random.IntN(5), 1)] {
			seconds := (0.5 + 0.25*float64(findings)) * (0.5 + random.Float64())
			took, plan = took+seconds, plan+fmt.Sprintf("%.3f %s\n", seconds, text)
		}
		total, longest = total+took, max(longest, took)
		b.addDebt(s, fmt.Sprintf("src/f%d.ts", n), findings, plan)
	}
	best := result{Duration: time.Duration(max(total/jobs, longest) * float64(time.Second))}
	ours := s.commit().run(0, b.lintburn, "fix", s.sleeper(), "--max-files=0")
	table("work", "lintburn", "best possible", "over")
	row("200 files, uneven agent times, some retries", ours.String(), best.String(), fmt.Sprintf("%.1f%%", 100*(ours.Seconds()/best.Seconds()-1)))
}

// bytes has the mock model take the fewest steps that each prompt allows: it reads the file only if
// the prompt does not show it.
func (b *bench) bytes() {
	table("bytes sent for one small fix", "lintburn", "Ultracite", "share")
	for _, agent := range []string{"claude", "codex"} {
		sent := func(program string) int {
			s := b.smallProject()
			s.write(map[string]string{"src/tier.ts": b.sample("nested.ts")})
			edit := mockmodel.Edit{Path: "src/tier.ts", Old: b.sample("nested.ts"), New: b.sample("flat.ts")}
			model := mockmodel.Start(func(r mockmodel.Request) mockmodel.Step {
				if strings.Contains(r.Prompt, "export function tier") {
					return mockmodel.Play(edit)(r)
				}
				return mockmodel.Play(mockmodel.Read(r.API, filepath.Join(s.root, edit.Path)), edit)(r)
			})
			defer model.Close()
			s.env = append(s.env, must(model.Home(s.side))...)
			s.commit().run(0, program, "fix", "--"+agent)
			return model.BytesSent()
		}
		ours, theirs := sent(b.lintburn), sent(b.ultracite)
		row(agent, output.Number(ours), output.Number(theirs), fmt.Sprintf("%.0f%%", 100*float64(ours)/float64(theirs)))
	}
}

// edited sets the site up as an agent's hook finds it after an edit of the file.
func (s *site) edited(name, text string, conversation int) {
	s.write(map[string]string{name: text})
	s.stdin = fmt.Sprintf(`{"session_id": "s%d", "cwd": %q, "hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": %q}}`,
		conversation, s.root, filepath.Join(s.root, name))
}

func (b *bench) hook() {
	s := b.smallProject()
	s.write(map[string]string{"src/tier.ts": "export const a = 1;\n"})
	s.commit()
	var ours, theirs []result
	for n := range 15 {
		s.edited("src/tier.ts", b.sample("flat.ts"), n)
		ours, theirs = append(ours, s.run(0, b.lintburn, "hook", "claude")), append(theirs, s.run(0, b.ultracite, "fix", "--hook"))
		if ours[n].output != "" {
			log.Panicf("the hook answered a clean edit: %s", ours[n].output)
		}
	}
	table("work", "lintburn", "Ultracite", "faster")
	row("the hook, on a clean edit", middle(ours).String(), middle(theirs).String(), ratio(middle(theirs), middle(ours)))
}
