package linters

import (
	"context"
	"fmt"
	"slices"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
)

// CheckRules fails for a rule name that none of these files' linters knows. A mistyped name would
// select nothing, and so read as clean.
func (s *Set) CheckRules(ctx context.Context, names []string, result Result) error {
	if len(names) == 0 {
		return nil
	}
	reported := result.rules()
	batches := Batches(result.Files(), s.LintersOf)
	for _, name := range names {
		candidates := slices.Clone(reported)
		known := isAmong(name, candidates)
		for _, b := range batches {
			if known {
				break
			}
			var others []string
			var err error
			if known, others, err = b.linter.knows(ctx, name, b.present()); err != nil {
				return err
			}
			candidates = append(candidates, others...)
		}
		if !known {
			for _, rule := range candidates {
				candidates = append(candidates, findings.Base(rule))
			}
			return fmt.Errorf("no linter here knows the rule %q%s", name, config.Suggest(name, candidates))
		}
	}
	return nil
}

// among answers knows from a full list of rules.
func among(name string, rules []string) (known bool, others []string, err error) {
	return isAmong(name, rules), rules, nil
}

func isAmong(name string, rules []string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return findings.Means(name, rule) })
}
