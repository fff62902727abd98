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
    description: The path of the findings as SARIF 2.1.0.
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
        if [ -z "$BASE" ]; then
          if [ -z "$BASE_BRANCH" ] && git -C "$ROOT" cat-file -e "$BEFORE_PUSH^{commit}" 2>/dev/null; then
            BASE="$BEFORE_PUSH"
          else
            BASE="origin/${BASE_BRANCH:-$DEFAULT_BRANCH}"
          fi
        fi
        if [ -n "$DENYLIST" ]; then
          export SCAR_DENYLIST="$RUNNER_TEMP/scar-denylist.txt"
          trap 'rm -f "$SCAR_DENYLIST"' EXIT
          printf '%s\n' "$DENYLIST" > "$SCAR_DENYLIST"
        fi
        echo "sarif=$RUNNER_TEMP/scar.sarif" >> "$GITHUB_OUTPUT"
        scar-tools review --root="$ROOT" --base="$BASE" --repo="$REPO" --format=github \
          --summary="$GITHUB_STEP_SUMMARY" --sarif="$RUNNER_TEMP/scar.sarif"
