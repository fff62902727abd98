# The gate for everyone, whether or not they have Scar's hooks. Make it a required check: GitHub
# lists it under the job's name.
name: @@check

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  review:
    name: @@check
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
@@setup
      - name: Review
        run: |
          scar-tools review@@root --base="$BASE" --format=github --summary="$GITHUB_STEP_SUMMARY"
