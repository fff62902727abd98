"""`python -m scar_tools` is the same as `scar`."""

from scar_tools.cli.main import main

raise SystemExit(main())
