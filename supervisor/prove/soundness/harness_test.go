package soundness

import (
	"flag"
	"slices"
	"testing"
)

var everyTemplate = flag.Bool("templates", false, "check the harness on every template, and not on one in eight")

func sample(g *grammar, keeps bool) []rewrite {
	var list []rewrite
	for i, r := range g.rewrites {
		if r.keeps == keeps && (*everyTemplate || i%8 == 0) {
			list = append(list, r)
		}
	}
	return list
}

// If the harness could not tell a near miss from the original, a false proof of it would go unseen.
func TestEveryNearMissIsCaught(t *testing.T) {
	t.Parallel()
	g := loadGrammar(t)
	unseen := sample(g, false)
	seed := uint64(0)
	for _, tries := range []int{2, 12, 100, 600} {
		var pairs []pair
		for _, r := range unseen {
			for range tries {
				seed++
				pairs = append(pairs, g.generate(seed, r, false))
			}
		}
		outcomes := run(t, pairs)
		var left []rewrite
		for i, r := range unseen {
			if !slices.ContainsFunc(outcomes[i*tries:(i+1)*tries], func(o outcome) bool { return o.Difference != "" }) {
				left = append(left, r)
			}
		}
		unseen = left
	}
	for _, r := range unseen {
		t.Errorf("no difference was seen for %s", r)
	}
}

func TestNoRefactoringIsCalledDifferent(t *testing.T) {
	t.Parallel()
	g := loadGrammar(t)
	var pairs []pair
	for _, r := range sample(g, true) {
		for range 4 {
			pairs = append(pairs, g.generate(uint64(len(pairs)), r, false))
		}
	}
	for i, o := range run(t, pairs) {
		if o != (outcome{}) {
			t.Errorf("%s%+v", pairs[i], o)
		}
	}
}
