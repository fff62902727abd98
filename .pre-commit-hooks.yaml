# Each hook reads git itself, so it takes no file names and runs on a commit that only deletes.
# `verbose` lets the warnings of a hook that passes reach the screen.

- id: scar-lint
  name: scar lint
  description: Check that the brain's files are well formed.
  entry: scar-tools lint --staged
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-cap
  name: scar cap
  description: Lower a declared confidence that was not earned.
  entry: scar-tools cap --staged
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-leak
  name: scar leak
  description: Look for private text in what will be public.
  entry: scar-tools leak --staged
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-scan
  name: scar scan
  description: Look for known mistakes in the added lines.
  entry: scar-tools scan --staged
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: scar-leak-message
  name: scar leak (message)
  description: In a public repository, look for private text in the commit message.
  entry: scar-tools leak --message
  language: python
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
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
