# The gate for everyone, whether or not they have Scar's hooks. Make it a required check: GitHub
# lists it under the job's name.
name: @@check

on:
  pull_request:
  merge_group:
@@trigger
permissions:
  contents: read

jobs:
  review:
    name: @@check
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.merge_group.base_sha || github.base_ref && format('origin/{0}', github.base_ref) || github.event.before }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          lfs: true
          persist-credentials: false
@@setup
      - name: Review
        if: github.event_name != 'push'
        run: |
          scar-tools review@@root --base="$BASE" --format=github --summary="$GITHUB_STEP_SUMMARY"
