"""`python -m scar_tools` is the same as `scar`."""

from scar_tools.cli.main import program

raise SystemExit(program())
