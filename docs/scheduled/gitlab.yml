# Add to .gitlab-ci.yml, and make a pipeline schedule with the description `lintburn` (before GitLab 17.8,
# with the variable LINTBURN set to `nightly`). Of the project's CI/CD variables, scope
# ANTHROPIC_API_KEY to the environment lintburn-fix, and LINTBURN_PUSH_TOKEN to lintburn-publish.
# Save branches.sh as .ci/lintburn-branches.sh.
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
    BY_OWNER: "false" # a merge request for each owner in CODEOWNERS, in place of one for all that needs reading
    AUTO_MERGE: "false" # let the proved merge request merge itself once its pipeline has passed
    GIT_DEPTH: "0"
    GIT_AUTHOR_NAME: lintburn
    GIT_AUTHOR_EMAIL: lintburn@example.invalid
    GIT_COMMITTER_NAME: lintburn
    GIT_COMMITTER_EMAIL: lintburn@example.invalid
  before_script:
    - |
      # Go on from the work that is not merged yet.
      export PATH="$PWD/node_modules/.bin:$PATH"
      unmerged=$(git ls-remote origin "refs/heads/$BRANCH" "refs/heads/$BRANCH-proved" | sed -n '1s/.*refs.heads.//p')
      if [ -n "$unmerged" ]; then
        git fetch origin "$unmerged"
        git switch --detach FETCH_HEAD
        if ! git merge --message "Merge $CI_DEFAULT_BRANCH" "$CI_COMMIT_SHA"; then
          # People's edits win, a whole file at a time: half of a fix was never verified. But where the default
          # branch only has an earlier step of this work, as after a squash merge, the later steps stay.
          git diff -z --name-only --diff-filter=U >.git/conflicts
          git add --update
          while IFS= read -rd '' file; do
            winner=$CI_COMMIT_SHA blob=$(git rev-parse --verify --quiet "$CI_COMMIT_SHA:$file" || true)
            [ -z "$blob" ] || [ -z "$(git log -1 --format=%H --find-object="$blob" "$CI_COMMIT_SHA..HEAD")" ] || winner=HEAD
            git --literal-pathspecs restore --source="$winner" --staged --worktree -- "$file"
          done <.git/conflicts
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
      [ "$BY_OWNER" != true ] || FIX_FLAGS="$FIX_FLAGS --split owner"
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
      bash .ci/lintburn-branches.sh "$CI_COMMIT_SHA" .lintburn/night.bundle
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
      git fetch .lintburn/night.bundle "+refs/heads/$BRANCH*:refs/night/$BRANCH*"
      git fetch origin "+refs/heads/$BRANCH*:refs/remotes/origin/$BRANCH*"
      url="https://lintburn:$LINTBURN_PUSH_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"
      proved=$BRANCH-proved target=$CI_DEFAULT_BRANCH below=$CI_COMMIT_SHA
      # offer BRANCH TITLE [PUSH FLAG...] opens the branch's merge request, or brings it up to date.
      offer() {
        git push "$url" "refs/night/$1:refs/heads/$1" "${@:3}" -o merge_request.create -o merge_request.target="$target" \
          -o merge_request.title="$2" -o merge_request.remove_source_branch \
          -o merge_request.description="The report is among the artifacts of $CI_PIPELINE_URL"
      }
      if git rev-parse --verify --quiet "refs/night/$proved"; then
        flags=(--force)
        [ "$AUTO_MERGE" != true ] || flags+=(-o merge_request.auto_merge)
        offer "$proved" "chore: fix lint findings, with proof" "${flags[@]}"
        target=$proved below=refs/night/$proved
      fi
      if [ "$BY_OWNER" = true ] || git diff --quiet "$below" "refs/night/$BRANCH" -- ':!lintburn.baseline'; then
        git push "$url" "refs/night/$BRANCH:refs/heads/$BRANCH"
      else
        offer "$BRANCH" "chore: burn down lint debt"
      fi
      for branch in $(git for-each-ref --format='%(refname:lstrip=2)' "refs/night/$BRANCH-owner-*"); do
        # Once somebody else has pushed to it, it is theirs.
        if last=$(git log -1 --format=%B "origin/$branch" -- 2>/dev/null) && [[ $last != *Lintburn-Branch:* ]]; then
          continue
        fi
        offer "$branch" "$(git log -1 --format=%s "refs/night/$branch")" --force
      done

# Proves the proved merge request again. The target is installed, so that the request cannot choose the program that judges it.
lintburn-prove:
  image: node:24
  stage: test # or another of your stages; a pipeline of .post jobs alone would not start
  needs: []
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME == "lintburn/nightly-proved"
  variables:
    GIT_DEPTH: "0"
  script:
    - git switch --detach "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - npm ci
    - git switch --detach "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - PATH="$PWD/node_modules/.bin:$PATH" lintburn prove --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
