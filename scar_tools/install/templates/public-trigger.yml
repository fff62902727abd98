  # A fork's pull request gets no denylist, so its commits are read again once they are merged.
  push:
    branches: @@branches
