# Save as .github/workflows/lintburn.yml. The two jobs that can write run only git and gh.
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
          base=$(git rev-parse HEAD)
          tip=$(git rev-parse --verify --quiet "origin/$BRANCH" || true)
          settled=$(gh pr list --head "$BRANCH" --state closed --json headRefOid --jq '.[].headRefOid')
          if [[ -n $tip && $settled != *$tip* ]]; then
            git switch --detach "$tip"
            if ! git merge --message "Merge $GITHUB_REF_NAME" "$base"; then
              # People's edits win, a whole file at a time: half of a fix was never verified.
              git diff -z --name-only --diff-filter=U >.git/conflicts
              git add --update
              xargs -0 git --literal-pathspecs restore --source="$base" --staged --worktree -- <.git/conflicts
              git commit --no-edit
            fi
          fi
          git push --force-with-lease="$BRANCH:$tip" origin "HEAD:refs/heads/$BRANCH"
          echo "commit=$(git rev-parse HEAD)" >>"$GITHUB_OUTPUT"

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
          if [[ $(git rev-parse HEAD) != "$start" ]]; then
            git bundle create "$out/night.bundle" "$start..HEAD"
            echo changed=true >>"$GITHUB_OUTPUT"
          fi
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
      - name: Add the night to the pull request
        id: publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          in=$RUNNER_TEMP/in
          git fetch "$in/night.bundle" HEAD
          git switch --detach FETCH_HEAD
          if git rev-parse --verify --quiet "origin/$BRANCH"; then
            git merge --message "Merge $BRANCH" "origin/$BRANCH" # a reviewer may have pushed meanwhile
          fi
          git push origin "HEAD:refs/heads/$BRANCH"
          open=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [[ -n $open ]]; then
            gh pr comment "$open" --body-file "$in/report.md"
          else
            gh pr create --head "$BRANCH" --base "$GITHUB_REF_NAME" --title "chore: burn down lint debt" --body-file "$in/report.md"
          fi
