package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	.cache/huggingface/token .claude.json .config/anthropic .gemini/oauth_creds.json .gemini/.env .copilot/config.json
	.config/github-copilot .local/share/opencode/auth.json
	.profile .bashrc .bash_profile .zshenv .zshrc .zprofile .config/fish .bash_history .zsh_history`)

// credentialVariables are those that move such a file or folder elsewhere.
var credentialVariables = strings.Fields(`AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG
	GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME NETRC NPM_CONFIG_USERCONFIG PGPASSFILE`)

func inHome(path string) string { return filepath.Join(os.Getenv("HOME"), path) }

func claudeHome() string { return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome(".claude")) }
func codexHome() string  { return cmp.Or(os.Getenv("CODEX_HOME"), inHome(".codex")) }

// hidden returns what Claude Code and Codex must not read: Hidden, and the usual places of
// credentials. It leaves out what is not there, and a folder that holds the work itself.
func (t Task) hidden() []string {
	paths := slices.Clone(t.Hidden)
	for _, path := range credentials {
		paths = append(paths, inHome(path))
		if rest, ok := strings.CutPrefix(path, ".config/"); ok {
			paths = append(paths, filepath.Join(os.Getenv("XDG_CONFIG_HOME"), rest))
		}
	}
	for _, name := range credentialVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	for _, name := range []string{".credentials.json", ".claude.json", "settings.json"} {
		paths = append(paths, filepath.Join(claudeHome(), name))
	}
	for _, name := range []string{"auth.json", ".credentials.json", ".env", "config.toml", "sessions", "shell_snapshots"} {
		paths = append(paths, filepath.Join(codexHome(), name))
	}
	// A remote's address, and CI's checkout, put tokens in git's configuration.
	checkout, _ := mainCheckout(t.Project)
	for _, dir := range []string{t.Project, checkout} {
		paths = append(paths, filepath.Join(dir, ".git/config"), filepath.Join(dir, claudeLocalSettings))
	}
	project := realPath(t.Project)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !filepath.IsAbs(path) || !info.IsDir() && !info.Mode().IsRegular() ||
			within(realPath(path), project) || within(realPath(path), t.Folder.Dir)
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// original is the project's own file, of which the task edits a copy.
func (t Task) original() string { return filepath.Join(t.Project, t.File) }

// notSent is the result for a file that the agent may not read. The prompt holds its text, so none is sent.
func notSent(agent string) Result {
	return Result{Said: "The file was not sent: it holds secrets, or your settings for " + agent + " deny reading it."}
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// realPath returns the path without its symbolic links, or as it is if it names nothing.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// mainCheckout returns the root of the repository that holds dir, and of a linked worktree
// that of its main checkout. Outside a repository it returns dir.
func mainCheckout(dir string) (root string, inRepository bool) {
	dir = realPath(dir)
	for root = dir; !exists(filepath.Join(root, ".git")); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return dir, false
		}
	}
	// Anyone can write a .git file, so the repository that it names must name it back.
	private := pathIn(root, ".git")
	if common := pathIn(private, "commondir"); common != "" && pathIn(private, "gitdir") == filepath.Join(root, ".git") {
		return strings.TrimSuffix(common, "/.git"), true
	}
	return root, true
}

// pathIn returns the path that one of git's one-line files holds, or "".
func pathIn(dir, file string) string {
	text, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil || dir == "" {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return realPath(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
