#!/usr/bin/env bash
# Save as .ci/lintburn-branches.sh. `lintburn-branches.sh BASE BUNDLE` divides the work from BASE to HEAD among these
# branches, and bundles them. It makes no bundle if there is no work.
#   $BRANCH-proved        BASE with all that is proved, in one commit
#   $BRANCH               all the work, on top of that
#   $BRANCH-owner-NAME    if BY_OWNER is true: one owner's files, on top of the proved branch
set -euo pipefail
base=$1 bundle=$2 all=$(git rev-parse HEAD) tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
# With a fixed date, a branch that has not changed keeps its commit, and so its checks and approvals.
GIT_AUTHOR_DATE=$(git log -1 --format=%cI "$base")
export GIT_AUTHOR_DATE GIT_COMMITTER_DATE=$GIT_AUTHOR_DATE

# Lists of files have one on each line, as git quotes them.
differ() { git -c core.quotePath=false diff --name-only --no-renames "$@" -- ':!lintburn.baseline' ':!eslint-suppressions.json'; }
among() { grep -xFf "$1" || true; }
except() { grep -vxFf "$1" || true; }
take() {
  cat >"$tmp/take"
  [[ ! -s $tmp/take ]] || git --literal-pathspecs restore --source="$1" --staged --worktree --pathspec-from-file="$tmp/take"
}
commits() { git rev-list --reverse --topo-order --no-merges "$@" "$base..$all"; }

# Commits what is staged, with the accepted debt that fits it. Exit 1 says that findings remain.
commit() {
  [[ ! -e lintburn.baseline ]] || lintburn baseline || (($? == 1))
  [[ ! -e eslint-suppressions.json ]] || eslint . --prune-suppressions >/dev/null || (($? == 1))
  git commit --quiet --no-verify --all "$@"
}

differ "$base" "$all" >"$tmp/work"
[[ -s $tmp/work ]] || exit 0

# A file follows the proved commits up to its first other change.
git switch --quiet --detach "$base"
for each in $(commits --grep='^Lintburn-Evidence: proved$'); do
  differ --cached "$each^" >"$tmp/apart"
  differ "$each^" "$each" | among "$tmp/work" | except "$tmp/apart" | take "$each"
done
# Steps that are proved one by one may not be proved as a whole. Such a file waits with the rest.
if ! git diff --cached --quiet && ! lintburn prove --since "$base" --format json >"$tmp/verdicts"; then
  node -e 'for (const f of JSON.parse(fs.readFileSync(0)).files) if (f.verdict !== "proved") console.log(f.path)' <"$tmp/verdicts" |
    among "$tmp/work" | take "$base"
fi
branches=("$BRANCH")
if ! git diff --cached --quiet; then
  commit --message "chore: fix lint findings, with proof" --message "Lintburn-Evidence: proved"
  git branch --force "$BRANCH-proved"
  branches+=("$BRANCH-proved")
fi
proved=$(git rev-parse HEAD)

if [[ ${BY_OWNER-} == true ]]; then
  # A file belongs to the owners of the last commit that changed it.
  differ "$proved" "$all" >"$tmp/left"
  mkdir "$tmp/owners"
  for each in $(git rev-list --topo-order --no-merges --grep='^Lintburn-Owner: ' "$base..$all"); do
    name=$(git log -1 --format='%(trailers:key=Lintburn-Owner,valueonly)' "$each" | tr -cs '[:alnum:]' - | sed 's/^-//; s/-$//')
    differ "$each^" "$each" | among "$tmp/left" >>"$tmp/owners/$name"
    except "$tmp/owners/$name" <"$tmp/left" >"$tmp/next" && mv "$tmp/next" "$tmp/left"
  done
  cat "$tmp/left" >>"$tmp/owners/none"
  for files in "$tmp"/owners/*; do
    [[ -s $files ]] || continue
    name=${files##*/}
    git switch --quiet --force-create "$BRANCH-owner-$name" "$proved"
    take "$all" <"$files"
    commit --message "chore: burn down lint debt ($name)" --message "Lintburn-Branch: $BRANCH-owner-$name"
    branches+=("$BRANCH-owner-$name")
  done
fi

# With the proved branch among its ancestors, the difference from that one is what needs reading.
git switch --quiet --force-create "$BRANCH" "$all"
git merge --quiet --no-verify --strategy=ours --message "Merge $BRANCH-proved" "$proved"
git bundle create "$bundle" "^$base" "${branches[@]}"
