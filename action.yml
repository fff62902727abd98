name: Scar review
description: >-
  Report what a pull request does to the brain, backtest each new rule, and run the gates and
  the scan. Check out with fetch-depth 0 first. It uses no token, so it works on forks.
branding:
  icon: shield
  color: red

inputs:
  base:
    description: The branch or commit to compare with. By default, what the event would merge into.
    default: ""
  root:
    description: The folder with scar.toml.
    default: "."
  repo:
    description: A checkout of the code to backtest on, if the brain's repository holds none.
    default: ""
  denylist:
    description: More denylist lines, from a secret. On a fork's pull request it is empty.
    default: ""
  python-version:
    description: The Python that runs Scar. Later steps do not see it.
    default: "3.12"

outputs:
  sarif:
    description: >-
      The path of the findings as SARIF 2.1.0. To upload it, the job needs `security-events: write`.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install Scar
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps a pull request's own venv.py or pip.py from being imported.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/scar"
        export PATH="$RUNNER_TEMP/scar/bin:$RUNNER_TEMP/scar/Scripts:$PATH"
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - id: review
      name: Review
      shell: bash
      # Values arrive through the environment, so that a branch's name is never run as a command.
      env:
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        BASE_BRANCH: ${{ github.base_ref }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        ROOT: ${{ inputs.root }}
        REPO: ${{ inputs.repo }}
        DENYLIST: ${{ inputs.denylist }}
      run: |
        export PATH="$RUNNER_TEMP/scar/bin:$RUNNER_TEMP/scar/Scripts:$PATH"
        has() { git -C "$ROOT" cat-file -e "$1^{commit}" 2>/dev/null; }
        before=""
        if [ -z "$BASE$BASE_BRANCH" ] && [ -n "${BEFORE_PUSH//0/}" ]; then
          before=$BEFORE_PUSH
          # After a forced push no branch holds that commit, so the checkout left it out.
          has "$before" || GIT_TERMINAL_PROMPT=0 git -C "$ROOT" fetch -q origin "$before" || true
          if has "$before"; then BASE=$before; fi
        fi
        if [ -z "$BASE" ]; then
          BASE="origin/${BASE_BRANCH:-$DEFAULT_BRANCH}"
          if [ -n "$before" ] && git -C "$ROOT" merge-base --is-ancestor HEAD "$BASE"; then
            echo "::error::This forced push was not reviewed: $before, which it replaced, cannot be fetched. Run 'scar review --base COMMIT' in a clone."
            exit 2
          fi
        fi
        if [ -n "$DENYLIST" ]; then
          export SCAR_DENYLIST="$RUNNER_TEMP/scar-denylist.txt"
          trap 'rm -f "$SCAR_DENYLIST"' EXIT
          printf '%s\n' "$DENYLIST" > "$SCAR_DENYLIST"
        fi
        if git -C "$ROOT" merge-base --is-ancestor HEAD "$BASE" 2>/dev/null; then
          echo "::warning::No commit was reviewed, as the base has them all. Only the brain was checked."
        fi
        echo "sarif=$RUNNER_TEMP/scar.sarif" >> "$GITHUB_OUTPUT"
        scar-tools review --root="$ROOT" --base="$BASE" --repo="$REPO" --format=github \
          --summary="$GITHUB_STEP_SUMMARY" --sarif="$RUNNER_TEMP/scar.sarif"
