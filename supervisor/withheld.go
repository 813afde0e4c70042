package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

// withheld is what --require has kept out of a file. It makes one patch, which follows what lands
// later, so that `git apply` takes it at the end of the run. The last attempt to add to it names it.
type withheld struct {
	onto, text []byte // a version that has landed, and the same with the withheld changes
	file       string // the patch's path; "" while there is nothing to apply
}

// withheldBy returns what a verdict adds to the patch. An edit that has broken a check is none of it.
func withheldBy(v gate.Verdict) findings.Version {
	if v.Outcome == record.CheckFailed {
		return findings.Version{}
	}
	return v.Withheld
}

// withhold updates a file's patch, once the verdict is the last entry of the given attempts.
func (r *recorder) withhold(f *file, attempts *[]record.Attempt, v gate.Verdict) error {
	w, whole := f.withheld, withheldBy(v).Text
	if whole == nil && (w.text == nil || bytes.Equal(w.onto, f.landed.Text())) {
		return nil
	}
	landed := f.landed.Text()
	if w.text == nil {
		w.text = whole
	} else {
		w.text = changes.Rebase(f.path, w.onto, w.text, landed)
		if whole != nil {
			w.text = changes.Rebase(f.path, landed, w.text, whole)
		}
	}
	file, err := r.savePatch(f.path, diff.Unified(f.path, landed, w.text))
	f.update(func() {
		f.withheld = withheld{landed, w.text, file}
		for _, list := range [][]record.Attempt{f.autofixes, f.attempts} {
			for i := range list {
				switch {
				case w.file == "" || list[i].Patch != w.file:
				case whole == nil:
					list[i].Patch = file
				default:
					list[i].Patch = ""
				}
			}
		}
		if whole != nil && file != "" {
			(*attempts)[len(*attempts)-1].Patch = file
		}
	})
	if w.file != "" && w.file != file {
		err = errors.Join(err, os.Remove(w.file))
	}
	return err
}

// savePatch returns the path of the patch, or "" if it is empty. One that cannot be applied gets a
// name that the report's `git apply` command does not match.
func (r *recorder) savePatch(file, patch string) (string, error) {
	if patch == "" {
		return "", nil
	}
	patch, applies := diff.Masked(patch, secrets.Known.Redact)
	name := fmt.Sprintf("%.60s-%s.patch", path.Base(file), digest([]byte(file)))
	if !applies {
		r.note("what --require has kept out of %s changes a line with a secret, so make those changes by hand; %s in the run's folder shows them", file, maskedPrefix+name)
		return r.job.store.Attach(r.job.id, maskedPrefix+name, patch)
	}
	return r.job.store.Attach(r.job.id, patchPrefix+name, patch)
}

const (
	patchPrefix  = "withheld-"
	maskedPrefix = "masked-"
	inPatch      = "the agent's fix has weaker evidence than --require asks for, and is kept as a patch"
)

// withPatches says how to take what --require has kept out.
func (j *job) withPatches(run *record.Run) []record.Step {
	count := 0
	for _, f := range run.Files {
		for _, a := range slices.Concat(f.Autofix, f.Attempts) {
			if strings.HasPrefix(path.Base(a.Patch), patchPrefix) {
				count++
			}
		}
	}
	if count == 0 {
		return nil
	}
	// git passes over the paths that lie outside its working folder, without a word.
	words := []string{"git", "apply"}
	if here, _ := j.Project.Rel("."); here != "." {
		words = []string{"git", "-C", j.Project.Root, "apply"}
	}
	// A hunk beside a secret may have no context.
	return []record.Step{{Command: output.Command(append(words, "--unidiff-zero", path.Join(j.store.RunDir(j.id), patchPrefix))...) + "*.patch",
		Why: "take what --require has kept out of " + output.Count(count, "file") + ", for you to review"}}
}

// holdForPatch marks the findings that a withheld edit of an agent's fixes, so that nobody is paid for them again.
func (f *file) holdForPatch(v gate.Verdict) {
	if withheldBy(v).Text == nil {
		return
	}
	remains := map[int]bool{}
	for _, origin := range findings.Compare(f.landed.Unpack(), v.Withheld).Origin {
		remains[origin] = true
	}
	list := slices.Clone(f.landed.Findings())
	for i := range list {
		if !remains[i] {
			list[i].Hold = &findings.Hold{Reason: inPatch, InPatch: true}
		}
	}
	f.update(func() { f.landed = f.landed.WithFindings(list) })
}
