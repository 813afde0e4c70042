package agents

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// setting is a key of Codex's configuration with its value in TOML, or a flag with no value.
type setting struct{ key, value string }

func (s setting) args() []string {
	if s.value == "" {
		return []string{s.key}
	}
	return []string{"-c", s.key + "=" + s.value}
}

const (
	instructionsKey = "model_instructions_file"
	skillsKey       = "skills.config"
)

// codexSavings turn off what one small fix has no use for. A version that does not know one goes without it.
func codexSavings(instructions string) []setting {
	savings := []setting{
		{key: "--ephemeral"},
		{instructionsKey, tomlString(instructions)},
		{"agents.enabled", "false"},
		{"analytics.enabled", "false"},
		{"include_environment_context", "false"},
		{"include_permissions_instructions", "false"},
		{"notify", "[]"},
		{"project_doc_max_bytes", "0"},
		{"skills.include_instructions", "false"},
		{"tools.experimental_request_user_input.enabled", "false"},
		{"web_search", `"disabled"`},
	}
	for _, feature := range []string{
		"apps", "goals", "hooks", "image_generation", "memories", "multi_agent", "plugins", "shell_snapshot", "sleep_tool",
		"tool_suggest", "unbounded_connection_retries", "unified_exec_tty", "view_image",
	} {
		savings = append(savings, setting{"features." + feature, "false"})
	}
	return savings
}

var (
	keyLike    = regexp.MustCompile(`[\w-]+(?:\.[\w-]+)*`)
	quotedName = regexp.MustCompile("(?:(?:field|flag:|key) `?|\\bin `)([\\w.]*\\w)")
)

// namedIn returns the settings that a complaint names in full or, failing that, by their table or their last part.
func namedIn(complaint string, settings []setting) []setting {
	keep := func(named func(key string) bool) []setting {
		return lists.Filter(settings, func(s setting) bool { return named(s.key) })
	}
	words := keyLike.FindAllString(complaint, -1)
	if exact := keep(func(key string) bool { return slices.Contains(words, key) }); len(exact) > 0 {
		return exact
	}
	match := quotedName.FindStringSubmatch(complaint)
	return keep(func(key string) bool {
		return match != nil && (strings.HasPrefix(key, match[1]+".") || strings.HasSuffix(key, "."+match[1]))
	})
}

const (
	maxSkillNames = 1000 // With maxSkillName, this keeps the setting within the length of one argument.
	maxSkillName  = 80
	wordJoiner    = "\u2060"
)

var (
	skillMention = regexp.MustCompile(`\$[\w:-]+`)
	skillLink    = regexp.MustCompile(`(?i)\[\$[\w:-]+\]\s*\([^)]*skill`)
)

// withoutSkills keeps $name and [$name](path) in a prompt from attaching a skill, which
// no setting turns off. Source code is full of $name and the model must see it as it
// is, so the skills of those names are disabled. Only a link to a skill, and a name
// for which there is no room, is broken up with an invisible character.
func withoutSkills(prompt string, room int) (string, []setting) {
	prompt = skillLink.ReplaceAllStringFunc(prompt, func(links string) string {
		return strings.ReplaceAll(links, "[$", "["+wordJoiner+"$")
	})
	var entries []string
	disabled := map[string]bool{}
	prompt = skillMention.ReplaceAllStringFunc(prompt, func(mention string) string {
		name := mention[1:]
		if !disabled[name] && len(entries) < room && len(name) <= maxSkillName {
			disabled[name] = true
			entries = append(entries, `{name="`+name+`",enabled=false}`)
		}
		if disabled[name] {
			return mention
		}
		return "$" + wordJoiner + name
	})
	if len(entries) == 0 {
		return prompt, nil
	}
	return prompt, []setting{{skillsKey, "[" + strings.Join(entries, ",") + "]"}}
}

// withoutJoiners takes out of an answer what withoutSkills has put in the prompt.
var withoutJoiners = strings.NewReplacer("$"+wordJoiner, "$", "["+wordJoiner, "[")

// tomlTable writes an inline table of values that are TOML already.
func tomlTable(entries map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		pairs = append(pairs, tomlString(key)+"="+entries[key])
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// tomlString relies on TOML's escapes being a superset of those that Go's JSON uses.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
