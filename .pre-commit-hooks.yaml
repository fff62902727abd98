# A commit hook takes file names to tell `--files` and `--all-files` from the staged change, and
# runs on a commit that only deletes. `verbose` lets the warnings of a hook that passes be seen.
# `python3` is pre-commit's own Python, where a project's default_language_version may be too old.

- id: scar
  name: scar
  description: Run lint, cap, leak and scan in one process.
  entry: scar-tools check --hook
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-leak-message
  name: scar leak (message)
  description: In a public repository, look for private text in the commit message.
  entry: scar-tools leak --message
  language: python
  language_version: python3
  stages: [commit-msg]
  always_run: true
  pass_filenames: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-leak-push
  name: scar leak (push)
  description: In a public repository, look for private text in the pushed commits and branch name.
  entry: scar-tools leak --push
  language: python
  language_version: python3
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

# The parts of `scar`, one process each.

- id: scar-lint
  name: scar lint
  description: Check that the brain's files are well formed.
  entry: scar-tools lint --hook
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-cap
  name: scar cap
  description: Lower a declared confidence that was not earned.
  entry: scar-tools cap --hook
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-leak
  name: scar leak
  description: Look for private text in what will be public.
  entry: scar-tools leak --hook
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-scan
  name: scar scan
  description: Look for known mistakes that the commit brings in.
  entry: scar-tools scan --hook
  language: python
  language_version: python3
  stages: [pre-commit]
  always_run: true
  pass_filenames: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
