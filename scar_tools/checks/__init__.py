"""What stops a commit or a pull request: the gates, the scan, the commit hook and the review."""
