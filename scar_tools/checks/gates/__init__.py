"""The checks that stop a commit or a build."""
