# Save as .github/workflows/lintburn.yml, with branches.sh as .ci/lintburn-branches.sh.
# The two jobs that can write run only git and gh.
name: lintburn

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: lintburn

env:
  # Limits are for each shard. lintburn.toml can hold these too.
  FIX_FLAGS: --claude --max-files 25 --max-cost 5 --max-time 45m
  # For Codex: @openai/codex@0.177.4, and --codex with --max-tokens in place of --claude and --max-cost.
  AGENT_PACKAGE: "@anthropic-ai/claude-code@2.1.358"
  BRANCH: lintburn/nightly
  # A pull request for each owner in CODEOWNERS, in place of one for all that needs reading.
  BY_OWNER: "false"
  # Let the proved pull request merge itself. First make `prove` and your own CI required checks.
  AUTO_MERGE: "false"
  GIT_AUTHOR_NAME: lintburn
  GIT_AUTHOR_EMAIL: lintburn@example.invalid
  GIT_COMMITTER_NAME: lintburn
  GIT_COMMITTER_EMAIL: lintburn@example.invalid

defaults:
  run:
    shell: bash

jobs:
  start:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: read
    outputs:
      base: ${{ steps.branch.outputs.base }}
      commit: ${{ steps.branch.outputs.commit }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - name: Go on from the work that is not merged yet
        id: branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          base=$(git rev-parse HEAD) proved=$BRANCH-proved
          old=$(git rev-parse --verify --quiet "origin/$BRANCH" || true)
          # Whether a branch's pull request is closed or merged. One that went into the proved branch has arrived nowhere.
          settled() {
            tips=$(gh pr list --head "$1" --state closed --json headRefOid,baseRefName,state \
              --jq ".[] | select(.state != \"MERGED\" or .baseRefName != \"$proved\") | .headRefOid") || exit
            [[ $tips == *$(git rev-parse "origin/$1")* ]]
          }
          tip=$(git rev-parse --verify --quiet "origin/$proved" || true)
          if [[ -n $old ]] && ! git diff --quiet "${tip:-$base}" "$old" -- ':!lintburn.baseline' && ! settled "$BRANCH"; then
            tip=$old
          elif [[ -n $tip ]] && settled "$proved"; then
            tip=
          fi
          if [[ -n $tip ]]; then
            git switch --detach "$tip"
            # The files of an owner's settled pull request start afresh.
            for branch in $(git for-each-ref --format='%(refname:lstrip=3)' "refs/remotes/origin/$BRANCH-owner-*"); do
              settled "$branch" || continue
              git log -1 -z --name-only --format= --grep='^Lintburn-Branch: ' "origin/$branch" >.git/files
              git --literal-pathspecs restore --source="$base" --staged --worktree --pathspec-from-file=.git/files --pathspec-file-nul
              git diff --cached --quiet || git commit --message "chore: end $branch"
              git push origin --delete "$branch"
            done
            if ! git merge --message "Merge $GITHUB_REF_NAME" "$base"; then
              # People's edits win, a whole file at a time: half of a fix was never verified. But where the default
              # branch only has an earlier step of this work, as after a squash merge, the later steps stay.
              git diff -z --name-only --diff-filter=U >.git/conflicts
              git add --update
              while IFS= read -rd '' file; do
                winner=$base blob=$(git rev-parse --verify --quiet "$base:$file" || true)
                [[ -z $blob || -z $(git log -1 --format=%H --find-object="$blob" "$base..HEAD") ]] || winner=HEAD
                git --literal-pathspecs restore --source="$winner" --staged --worktree -- "$file"
              done <.git/conflicts
              git commit --no-edit
            fi
          fi
          git push --force-with-lease="$BRANCH:$old" origin "HEAD:refs/heads/$BRANCH"
          printf '%s\n' "base=$base" "commit=$(git rev-parse HEAD)" >>"$GITHUB_OUTPUT"

  fix:
    needs: start
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ needs.start.outputs.commit }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install the project and the agent
        run: |
          npm ci
          npm install --global "$AGENT_PACKAGE"
          echo "$PWD/node_modules/.bin" >>"$GITHUB_PATH"
      # Ubuntu's AppArmor policy forbids the user namespaces that Codex's sandbox is made of. This lasts as long as the runner.
      - name: Allow Codex's sandbox
        if: ${{ contains(env.AGENT_PACKAGE, 'codex') && runner.environment == 'github-hosted' }}
        run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/state
          key: lintburn-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lintburn-${{ matrix.shard }}-
      - name: Fix
        id: fix
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          out=$RUNNER_TEMP/out state=$RUNNER_TEMP/state start=$(git rev-parse HEAD) code=0
          mkdir -p "$out" "$state"
          read -ra flags <<<"$FIX_FLAGS"
          [[ $BY_OWNER != true ]] || flags+=(--split owner)
          lintburn fix "${flags[@]}" --shard "$SHARD/$SHARDS" --commit --state-dir "$state" --format json >"$out/$SHARD.json" || code=$?

          # What landed is verified and paid for, however the run ended.
          [[ $(git rev-parse HEAD) == "$start" ]] || git bundle create "$out/$SHARD.bundle" "$start..HEAD"
          [[ -s $out/$SHARD.json ]] || rm "$out/$SHARD.json"
          (cd "$state" && find . -name run.json -exec cp --parents {} "$out" \;)
          # 1 says that findings remain, as they will until the last night.
          ((code <= 1)) || exit "$code"
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() }}
        with:
          path: ${{ runner.temp }}/state
          key: lintburn-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/out
          overwrite: true

  merge:
    needs: [start, fix]
    if: ${{ !cancelled() && needs.start.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.merge.outputs.changed }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ needs.start.outputs.commit }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install the project
        run: |
          npm ci
          echo "$PWD/node_modules/.bin" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/in
      - name: Merge the shards and their reports
        id: merge
        env:
          BASE: ${{ needs.start.outputs.base }}
        run: |
          in=$RUNNER_TEMP/in out=$RUNNER_TEMP/out start=$(git rev-parse HEAD) code=0
          mkdir -p "$out"
          lintburn report "$in"/*.json --format markdown | tee "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
          lintburn report "$in"/*.json --format html --state-dir "$in" >"$out/report.html"
          shopt -s nullglob
          for bundle in "$in"/*.bundle; do
            git fetch "$bundle" HEAD
            git cherry-pick "$start..FETCH_HEAD"
          done
          if [[ -e lintburn.baseline ]]; then
            lintburn baseline || code=$?
            git diff --quiet lintburn.baseline || git commit --message "chore: shrink the lint baseline" lintburn.baseline
          fi
          bash .ci/lintburn-branches.sh "$BASE" "$out/night.bundle"
          [[ ! -e $out/night.bundle ]] || echo changed=true >>"$GITHUB_OUTPUT"
          ((code <= 1)) || exit "$code"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/out
          overwrite: true

  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.changed == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v8
        with:
          name: report
          path: ${{ runner.temp }}/in
      - name: Add the night to the pull requests
        id: publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          in=$RUNNER_TEMP/in proved=$BRANCH-proved target=$GITHUB_REF_NAME
          git fetch "$in/night.bundle" "refs/heads/$BRANCH*:refs/night/$BRANCH*"
          # offer BRANCH TITLE REPORT opens the branch's pull request, or adds the report to it.
          offer() {
            open=$(gh pr list --head "$1" --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
            if [[ -n $open ]]; then
              gh pr edit "$open" --base "$target"
              gh pr comment "$open" --body-file "$3"
            else
              gh pr create --head "$1" --base "$target" --title "$2" --body-file "$3"
            fi
          }

          git switch --detach "refs/night/$BRANCH"
          if git rev-parse --verify --quiet "origin/$BRANCH"; then
            git merge --message "Merge $BRANCH" "origin/$BRANCH" # a reviewer may have pushed meanwhile
          fi
          git push origin "HEAD:refs/heads/$BRANCH"

          if git rev-parse --verify --quiet "refs/night/$proved"; then
            git push --force origin "refs/night/$proved:refs/heads/$proved"
            echo "Every change is proved to keep behaviour, and the check named prove shows that again." >"$in/proved.md"
            offer "$proved" "chore: fix lint findings, with proof" "$in/proved.md"
            target=$proved
          fi
          if [[ $BY_OWNER != true ]] && ! git diff --quiet "origin/$target" HEAD -- ':!lintburn.baseline'; then
            offer "$BRANCH" "chore: burn down lint debt" "$in/report.md"
          fi
          for branch in $(git for-each-ref --format='%(refname:lstrip=2)' "refs/night/$BRANCH-owner-*"); do
            # Once somebody else has pushed to it, it is theirs.
            if last=$(git log -1 --format=%B "origin/$branch" -- 2>/dev/null) && [[ $last != *Lintburn-Branch:* ]]; then
              continue
            fi
            git push --force-with-lease origin "refs/night/$branch:refs/heads/$branch"
            offer "$branch" "$(git log -1 --format=%s "refs/night/$branch")" "$in/report.md"
          done
          # Last, since a merge moves the pull requests that stand on it.
          [[ $AUTO_MERGE != true || $target != "$proved" ]] || gh pr merge "$proved" --auto --merge
