package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// credentials lists where tools keep keys and tokens, from the home folder. Of a folder that
// also holds programs or dependencies, such as .cargo, it names only the files.
var credentials = strings.Fields(`
	.ssh .gnupg .password-store .local/share/keyrings Library/Keychains .config/op .config/sops .vault-token .secrets .env
	.aws .azure .boto .s3cfg .oci .kube .config/gcloud .config/doctl .config/rclone .docker/config.json .config/containers/auth.json
	.terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .fly/config.yml .config/.wrangler .wrangler/config
	.config/netlify .local/share/com.vercel.cli .config/configstore .config/stripe .sentryclirc .databrickscfg
	.netrc .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli .pgpass .my.cnf
	.npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm .pypirc .config/pip .config/pypoetry/auth.toml .cargo/credentials
	.cargo/credentials.toml .gem/credentials .bundle/config .m2/settings.xml .gradle/gradle.properties .config/composer/auth.json
	.cache/huggingface/token .profile .bashrc .bash_profile .zshenv .zshrc .zprofile .config/fish .bash_history .zsh_history`)

// logins lists where coding agents keep theirs, from the home folder.
var logins = strings.Fields(`.claude.json .config/anthropic .gemini/oauth_creds.json .gemini/.env .copilot/config.json
	.config/github-copilot .local/share/opencode/auth.json`)

// credentialVariables are those that move such a file or folder elsewhere.
var credentialVariables = strings.Fields(`AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG
	GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME NETRC NPM_CONFIG_USERCONFIG PGPASSFILE`)

func inHome(path string) string { return filepath.Join(os.Getenv("HOME"), path) }

func claudeHome() string { return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome(".claude")) }
func codexHome() string  { return cmp.Or(os.Getenv("CODEX_HOME"), inHome(".codex")) }

// hidden returns what Claude Code's and Codex's tools must not read: the secrets, and every agent's login.
func (t Task) hidden() []string {
	paths := slices.Concat(t.secrets(), homePaths(logins), t.inCheckouts(gitConfig))
	for _, name := range []string{".credentials.json", ".claude.json", "settings.json"} {
		paths = append(paths, filepath.Join(claudeHome(), name))
	}
	for _, name := range []string{"auth.json", ".credentials.json", ".env", "config.toml", "sessions", "shell_snapshots"} {
		paths = append(paths, filepath.Join(codexHome(), name))
	}
	return t.hideable(paths)
}

// secrets returns what no agent needs: Hidden, and the usual places of credentials.
func (t Task) secrets() []string {
	paths := slices.Concat(t.Hidden, homePaths(credentials))
	for _, name := range credentialVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	return t.hideable(slices.Concat(paths, t.inCheckouts(claudeLocalSettings), lists.Filter(t.inCheckouts(gitConfig), mayHoldToken)))
}

// inCheckouts returns a file's place in the project, and in its main checkout.
func (t Task) inCheckouts(file string) []string {
	checkout, _ := mainCheckout(t.Project)
	return []string{filepath.Join(t.Project, file), filepath.Join(checkout, file)}
}

const gitConfig = ".git/config"

var (
	gitSection   = regexp.MustCompile(`(?m)^\s*\[(\w+)`)
	gitOwn       = strings.Fields("core extensions remote branch submodule user gc maintenance pull push fetch index lfs")
	gitTokenSign = regexp.MustCompile(`(?i)https?://\S*[@?]|://\S*:\S*@|pass|token`)
)

// mayHoldToken reports whether git's configuration has more than a clone writes. A remote's address, and CI's
// checkout, put tokens there. But git does not run where it cannot read the file.
func mayHoldToken(config string) bool {
	text, err := os.ReadFile(config)
	sections := gitSection.FindAllStringSubmatch(string(text), -1)
	return err != nil || sections == nil || gitTokenSign.Match(text) ||
		slices.ContainsFunc(sections, func(section []string) bool { return !slices.Contains(gitOwn, section[1]) })
}

// hideable leaves out what is not there, and a folder that holds the work itself.
func (t Task) hideable(paths []string) []string {
	project := realPath(t.Project)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !filepath.IsAbs(path) || !info.IsDir() && !info.Mode().IsRegular() ||
			within(realPath(path), project) || within(realPath(path), t.Folder.Dir)
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// homePaths returns where files of the home folder may be.
func homePaths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, inHome(name))
		if rest, ok := strings.CutPrefix(name, ".config/"); ok {
			paths = append(paths, filepath.Join(os.Getenv("XDG_CONFIG_HOME"), rest))
		}
	}
	return paths
}

// except takes the readable paths out of the hidden ones. A folder that holds one gives way to its other entries.
func except(hidden, readable []string) (rest []string) {
	for _, path := range lists.Map(hidden, realPath) {
		switch {
		case slices.ContainsFunc(readable, func(open string) bool { return within(open, path) }):
		case slices.ContainsFunc(readable, func(open string) bool { return within(path, open) }):
			entries, err := os.ReadDir(path)
			if err != nil {
				rest = append(rest, path)
			}
			// A link may lead back to the folder, and what it leads to is hidden or not by its own path.
			entries = lists.Filter(entries, func(e os.DirEntry) bool { return e.Type()&os.ModeSymlink == 0 })
			rest = append(rest, except(lists.Map(entries, func(e os.DirEntry) string { return filepath.Join(path, e.Name()) }), readable)...)
		default:
			rest = append(rest, path)
		}
	}
	return rest
}

// original is the project's own file, of which the task edits a copy.
func (t Task) original() string { return filepath.Join(t.Project, t.File) }

// notSent is the result for a file that the agent may not read. The prompt holds its text, so none is sent.
func notSent(agent string) Result {
	return Result{Said: "The file was not sent: it holds secrets, or your settings for " + agent + " deny reading it."}
}
