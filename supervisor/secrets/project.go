package secrets

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/project"
)

// Files returns the project's secret files, as sorted absolute paths: those that git does not
// track, and that are named as such files are. One such as .npmrc counts only if it holds a secret.
func Files(ctx context.Context, p *project.Project) ([]string, error) {
	untracked, err := p.Untracked(ctx)
	var files []string
	for _, file := range untracked {
		switch abs := p.Abs(file); {
		case isSecretFile(file) && project.Exists(abs), isSettingsFile(file) && len(InFile(file, read(abs))) > 0:
			files = append(files, abs)
		}
	}
	return files, err
}

var (
	secretFiles = strings.Fields(`.env .env.* .env-* .env_* *.env .envrc .envrc.* .dev.vars .dev.vars.* .flaskenv .netrc .pgpass .git-credentials
		.secrets .secrets.* *.secret *.secrets *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk id_rsa id_dsa id_ecdsa id_ed25519
		*.tfvars *.tfstate *.tfstate.backup credentials kubeconfig`)
	secretData    = strings.Fields("secrets secrets.* credentials *-credentials *service-account* *service_account* *serviceaccount* client_secret* *adminsdk*")
	dataEndings   = strings.Fields(".json .yml .yaml .toml .ini .txt")
	secretFolders = strings.Fields("secrets .secrets .aws .ssh .gnupg")
	settingsFiles = strings.Fields(".npmrc .yarnrc .yarnrc.yml .pypirc .sentryclirc bunfig.toml auth.json local.settings.json settings.local.json .mcp.json gradle.properties")
	templates     = strings.Fields("example sample template dist defaults schema")
	// A new file such as secrets/vault.ts or .env.d.ts is source, and may be the one to fix.
	sourceEndings = strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .css .scss .py .pyi .go .md .html .map")
)

func isSecretFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	ending := path.Ext(name)
	matches := func(name string, globs []string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool {
			matched, _ := path.Match(glob, name)
			return matched
		})
	}
	if slices.Contains(sourceEndings, ending) || slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(templates, word) }) {
		return false
	}
	return matches(name, secretFiles) || slices.Contains(dataEndings, ending) && matches(strings.TrimSuffix(name, ending), secretData) ||
		slices.Contains(secretFolders, path.Base(path.Dir(file)))
}

func isSettingsFile(file string) bool { return slices.Contains(settingsFiles, path.Base(file)) }

// fileLimit is the size of the largest file that is searched for values, in bytes.
const fileLimit = 256 << 10

// read returns nothing for a pipe, which some password managers put in the place of a .env, and which would block.
func read(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > fileLimit {
		return nil
	}
	text, _ := os.ReadFile(file) // what lintburn cannot read, no program that it starts can print
	return text
}

// listTimeout ends a search for files that hangs. It has no other context, since text is still printed after a signal.
const listTimeout = 20 * time.Second

// InProject returns the secrets in a project's secret files and in its options.
func InProject(p *project.Project, options config.Options) []Secret {
	ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
	defer cancel()
	files, _ := Files(ctx, p) // a command that needs git fails by itself where git does
	var found []Secret
	for _, file := range files {
		found = append(found, InFile(strings.TrimPrefix(file, p.Root+"/"), read(file))...)
	}
	lines := slices.Concat(options.Checks, slices.Collect(maps.Values(options.Guidance)),
		[]string{options.AgentCmd, options.Instructions, strings.Join(options.AgentArgs, " "), strings.Join(options.LinterArgs, " ")})
	if _, err := config.Load(p.Root); err != nil { // the error may quote the file
		lines = append(lines, string(read(p.Abs(config.Name))))
	}
	for _, linter := range options.Linters {
		lines = append(lines, strings.Join(slices.Concat(linter.Lint, linter.Fix, linter.Format), " "))
	}
	for _, line := range lines {
		found = append(found, InCommand(line, "a value in the options")...)
	}
	return found
}
