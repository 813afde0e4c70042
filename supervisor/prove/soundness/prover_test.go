package soundness

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

var (
	pairCount = flag.Int("pairs", 2500, "how many pairs to give the prover")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first pair")
)

// factsOf claims all that is true of the modules in run.mjs, or for one pair in five nothing.
func factsOf(p pair) prove.Facts {
	if p.Seed%5 == 0 {
		return prove.Facts{}
	}
	facts := prove.Facts{
		Format: prove.ESModule, Unpublished: true, Acyclic: !p.mentions("./cycle.js"),
		Inert: func(specifier string) bool {
			return slices.Contains([]string{"./quiet.js", "./dep.js", "path", "node:path"}, specifier)
		},
	}
	switch p.File {
	case "a.cjs":
		facts.Format = prove.CommonJS
	case "a.ts":
		facts.Checked, facts.StrictNullChecks = true, true
		facts.Emit = &prove.Emit{IsolatedModules: true, VerbatimModuleSyntax: p.Options.VerbatimModuleSyntax,
			UseDefineForClassFields: p.Options.UseDefineForClassFields, EmitDecoratorMetadata: p.Options.EmitDecoratorMetadata}
	}
	return facts
}

func isProved(t *testing.T, p pair) bool {
	t.Helper()
	before, err := syntax.Parse(p.File, []byte(p.Before))
	if err != nil {
		return false
	}
	after, err := syntax.Parse(p.File, []byte(p.After))
	if err != nil {
		return false
	}
	result := prove.Compare(before, after, factsOf(p))
	if strings.Contains(result.Reason, "the proof failed") {
		t.Errorf("the prover panics, %s, on %s", result.Reason, p)
	}
	return result.Verdict == prove.Proved
}

func TestNoProofIsFalse(t *testing.T) {
	t.Parallel()
	g := loadGrammar(t)
	var proved []pair
	for seed, left := *firstSeed, *pairCount; left > 0; seed++ {
		p := g.generate(seed, g.rewrites[seed%uint64(len(g.rewrites))], true)
		if p.Before == p.After {
			continue
		}
		left--
		if isProved(t, p) {
			proved = append(proved, p)
		}
	}
	ran, wrong := 0, 0
	shortest := map[string]string{} // by template
	for i, o := range run(t, proved) {
		if !o.Malformed {
			ran++
		}
		if o.Difference == "" {
			continue
		}
		wrong++
		p := proved[i]
		if report := p.String() + "-- trace --\n" + o.Difference; shortest[p.origin] == "" || len(report) < len(shortest[p.origin]) {
			shortest[p.origin] = report
		}
	}
	for _, origin := range slices.Sorted(maps.Keys(shortest)) {
		t.Errorf("a false proof: %s", shortest[origin])
	}
	t.Logf("%d pairs, %d proved, %d of those run, %d false proofs", *pairCount, len(proved), ran, wrong)
	if ran < *pairCount/20 {
		t.Error("too few proofs were run for the test to mean anything")
	}
}
