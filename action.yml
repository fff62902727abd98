name: Scar review
description: >-
  Report what a pull request does to the brain, backtest each new rule, and run the gates and
  the scan. Check out with fetch-depth 0 first. The review uses no token, so it works on forks.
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
  comment:
    description: >-
      If true, keep the report in one comment on the pull request. The job needs
      `pull-requests: write`.
    default: "false"
  python-version:
    description: The Python that runs Scar. Later steps do not see it.
    default: "3.12"

outputs:
  sarif:
    description: >-
      The path of the findings as SARIF 2.1.0; empty if there was no review. To upload it, the job
      needs `security-events: write`.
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
      # -I keeps a pull request's own venv.py or pip.py from being imported. Outside GitHub's own
      # runners, this Python finds its library only through LD_LIBRARY_PATH.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/scar"
        export PATH="$RUNNER_TEMP/scar/bin:$RUNNER_TEMP/scar/Scripts:$PATH"
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - id: review
      name: Review
      shell: bash
      # Values arrive through the environment, so that a branch's name is never run as a command.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        BASE_BRANCH: ${{ github.base_ref }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        ROOT: ${{ inputs.root }}
        REPO: ${{ inputs.repo }}
        DENYLIST: ${{ inputs.denylist }}
        VISIBILITY: ${{ github.event.repository.visibility }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export PATH="$RUNNER_TEMP/scar/bin:$RUNNER_TEMP/scar/Scripts:$PATH"
        out=$(mktemp -d "$RUNNER_TEMP/scar-review.XXXXXX")
        if [ -n "$DENYLIST" ]; then
          export SCAR_DENYLIST="$out/denylist.txt"
          trap 'rm -f "$SCAR_DENYLIST"' EXIT
          printf '%s\n' "$DENYLIST" > "$SCAR_DENYLIST"
        fi
        has() { git -C "$ROOT" cat-file -e "$1^{commit}" 2>/dev/null; }
        default="refs/heads/$DEFAULT_BRANCH"
        if [ -n "$BASE$BASE_BRANCH" ]; then
          BASE=${BASE:-origin/$BASE_BRANCH}
        elif [ "${GITHUB_REF:-$default}" != "$default" ]; then
          BASE="origin/$DEFAULT_BRANCH"
          if git -C "$ROOT" merge-base --is-ancestor HEAD "$BASE" 2>/dev/null; then
            echo "::warning::No commit was reviewed, as the default branch has them all. Only the brain is checked."
            scar-tools check --root="$ROOT"
            exit
          fi
        elif [ -n "${BEFORE_PUSH//0/}" ]; then
          BASE=$BEFORE_PUSH
          # After a forced push no branch holds that commit, so the checkout left it out.
          if ! has "$BASE" && ! GIT_TERMINAL_PROMPT=0 git -C "$ROOT" fetch -q origin "$BASE"; then
            echo "::error::This forced push was not reviewed: $BASE, which it replaced, cannot be fetched. Run 'scar review --base COMMIT' in a clone."
            exit 2
          fi
        else
          echo "::error::This event names no earlier commit of the default branch to compare with. Set the input 'base'."
          exit 2
        fi
        if [ "${VISIBILITY:-}" = public ]; then
          # Every commit is searched for leaks. The review names any LFS file that this misses.
          git -C "$ROOT" rev-list "$BASE..HEAD" | xargs -r git -C "$ROOT" lfs fetch origin || true
        fi
        status=0
        scar-tools review --root="$ROOT" --base="$BASE" --repo="$REPO" --format=github \
          --summary="$out/report.md" --sarif="$out/scar.sarif" || status=$?
        if [ -s "$out/scar.sarif" ]; then
          cat "$out/report.md" >> "$GITHUB_STEP_SUMMARY"
          printf 'sarif=%s\nreport=%s\n' "$out/scar.sarif" "$out/report.md" >> "$GITHUB_OUTPUT"
        fi
        exit $status
    - id: comment
      name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.review.outputs.report }}
        ROOT: ${{ inputs.root }}
      run: |
        export MARK="<!-- Scar review of $ROOT -->" GH_HOST="${GITHUB_SERVER_URL#*://}"
        export GH_ENTERPRISE_TOKEN="$GH_TOKEN"
        body="$RUNNER_TEMP/scar-comment.md"
        run="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
        printf '%s\n' "$MARK" > "$body"
        if [ -z "$REPORT" ]; then
          printf '## Scar: the review could not run\n\n[The log](%s) says why.\n' "$run"
        elif [ "$(wc -c < "$REPORT")" -gt 60000 ]; then # GitHub refuses over 65,536 characters
          printf 'This is the start of [the report](%s).\n\n' "$run"
          head -c 60000 "$REPORT" | LC_ALL=C sed '$d'
        else
          cat "$REPORT"
        fi >> "$body"
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
        post() {
          ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours") || return
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%[!0-9]*}" --field "body=@$body"
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$body"
          fi
        }
        post || echo "::warning::The report is only in the job summary. A comment needs 'pull-requests: write', which a fork's pull request lacks."
