package doctor

import (
	"context"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/hooks/install"
)

func examineHooks(_ context.Context, e *exam) []Item {
	var items []Item
	for _, agent := range hooks.Agents {
		site := install.Site{Project: e.Project, Agent: agent}
		item := Item{Status: OK, Subject: agent.Name, Fact: "hook installed in " + agent.File, Output: agent.Approval}
		if site.HasSkill() {
			item.Fact += ", with the skill"
		}
		switch status, err := site.Status(); {
		case err != nil:
			item.Status, item.Fact, item.Output, item.Remedy = Warning, "its settings do not load", err.Error(), "Correct them; until then no hook runs."
		case status == install.Absent:
			continue
		case status == install.Partial:
			item.Status, item.Fact, item.Remedy = Warning, "the hook in "+agent.File+" is incomplete or out of date", "Run `lintburn hook install "+agent.Name+"`."
		case !site.Reachable():
			item.Status, item.Remedy = Warning, "It does nothing until lintburn is on the PATH, or among the project's npm dependencies."
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return []Item{{Status: OK, Subject: "hooks", Fact: "none; `lintburn hook install AGENT` keeps new debt out while an agent writes code"}}
	}
	return items
}
