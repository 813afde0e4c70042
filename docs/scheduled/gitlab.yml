# Add to .gitlab-ci.yml, and make a pipeline schedule with the description `lintburn` (before GitLab 17.8,
# with the variable LINTBURN set to `nightly`). Of the project's CI/CD variables, scope
# ANTHROPIC_API_KEY to the environment lintburn-fix, and LINTBURN_PUSH_TOKEN to lintburn-publish.
.lintburn:
  image: node:24
  # Every `stages` list has .post, and with `needs` these jobs wait for no others. GitLab makes no pipeline
  # of .post jobs alone: if none of your own jobs runs on this schedule, name one of your stages here.
  stage: .post
  inherit:
    default: [tags] # your `retry` would spend the budget again
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && ($CI_PIPELINE_SCHEDULE_DESCRIPTION == "lintburn" || $LINTBURN == "nightly")
      when: always # one shard's failure must not cost the others' work
  variables:
    FIX_FLAGS: --claude --max-files 25 --max-cost 5 --max-time 45m
    BRANCH: lintburn/nightly
    GIT_DEPTH: "0"
    GIT_AUTHOR_NAME: lintburn
    GIT_AUTHOR_EMAIL: lintburn@example.invalid
    GIT_COMMITTER_NAME: lintburn
    GIT_COMMITTER_EMAIL: lintburn@example.invalid
  before_script:
    - |
      # Go on from the work that is not merged yet.
      export PATH="$PWD/node_modules/.bin:$PATH"
      if [ -n "$(git ls-remote origin "refs/heads/$BRANCH")" ]; then
        git fetch origin "$BRANCH"
        git switch --detach FETCH_HEAD
        if ! git merge --message "Merge $CI_DEFAULT_BRANCH" "$CI_COMMIT_SHA"; then
          # People's edits win, a whole file at a time: half of a fix was never verified.
          git diff -z --name-only --diff-filter=U >.git/conflicts
          git add --update
          xargs -0 git --literal-pathspecs restore --source="$CI_COMMIT_SHA" --staged --worktree -- <.git/conflicts
          git commit --no-edit
        fi
      fi
      start=$(git rev-parse HEAD)
      mkdir -p .lintburn/out && echo '*' >.lintburn/.gitignore

lintburn-fix:
  extends: .lintburn
  needs: []
  parallel: 4
  timeout: 90m
  environment: { name: lintburn-fix, action: prepare }
  cache:
    key: lintburn-$CI_NODE_INDEX
    paths: [.lintburn/state]
    when: always
  script:
    - npm ci
    - npm install --global @anthropic-ai/claude-code@2.1.358
    - |
      out=.lintburn/out/$CI_NODE_INDEX code=0
      lintburn fix $FIX_FLAGS --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --commit --state-dir .lintburn/state --format json >"$out.json" || code=$?
      [ "$(git rev-parse HEAD)" = "$start" ] || git bundle create "$out.bundle" "$CI_COMMIT_SHA..HEAD"
      [ -s "$out.json" ] || rm "$out.json"
      echo "$start" >"$out.start"
      # 1 says that findings remain, as they will until the last night.
      [ "$code" -le 1 ] || exit "$code"
  artifacts:
    paths: [.lintburn/out]
    when: always

lintburn-merge:
  extends: .lintburn
  needs: [lintburn-fix]
  script:
    - npm ci
    - |
      code=0
      lintburn report .lintburn/out/*.json --format markdown >.lintburn/report.md
      lintburn report .lintburn/out/*.json --format html >.lintburn/report.html
      for bundle in .lintburn/out/*.bundle; do
        [ -e "$bundle" ] || continue
        git fetch "$bundle" HEAD
        git cherry-pick "$(cat "${bundle%.bundle}.start")..FETCH_HEAD"
      done
      if [ -e lintburn.baseline ]; then
        lintburn baseline || code=$?
        git diff --quiet lintburn.baseline || git commit --message "chore: shrink the lint baseline" lintburn.baseline
      fi
      [ "$(git rev-parse HEAD)" = "$start" ] || git bundle create .lintburn/night.bundle "$CI_COMMIT_SHA..HEAD"
      [ "$code" -le 1 ] || exit "$code"
  artifacts:
    paths: [.lintburn/report.md, .lintburn/report.html, .lintburn/night.bundle]
    when: always

# The one job that can write runs only git.
lintburn-publish:
  extends: .lintburn
  needs: [lintburn-merge]
  environment: { name: lintburn-publish, action: prepare }
  before_script: []
  script:
    - |
      [ -e .lintburn/night.bundle ] || exit 0
      git fetch .lintburn/night.bundle HEAD
      git push "https://lintburn:$LINTBURN_PUSH_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git" "FETCH_HEAD:refs/heads/$BRANCH" \
        -o merge_request.create -o merge_request.title="chore: burn down lint debt" -o merge_request.remove_source_branch \
        -o merge_request.description="The report is among the artifacts of $CI_PIPELINE_URL"
