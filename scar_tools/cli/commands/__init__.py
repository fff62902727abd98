"""One module a command, each with `EXAMPLE`, `configure(parser)` and `run(args)`."""
