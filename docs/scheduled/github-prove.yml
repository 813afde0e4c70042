# Save as .github/workflows/lintburn-prove.yml, and make `prove` a required check. Other pull requests skip it.
name: lintburn prove

on: pull_request

permissions:
  contents: read

jobs:
  prove:
    if: ${{ github.head_ref == 'lintburn/nightly-proved' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # The base is installed, so that the pull request cannot choose the program that judges it.
      - name: Install the project
        run: |
          npm ci
          echo "$PWD/node_modules/.bin" >>"$GITHUB_PATH"
      - name: Prove every change again
        id: prove
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          git switch --detach "$HEAD"
          lintburn prove --since "$BASE"
