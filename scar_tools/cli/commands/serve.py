"""Preview the lesson site on this machine, rebuilding it when a file changes."""

import argparse
import signal

from scar_tools.cli.options import open_audience
from scar_tools.errors import ScarError

EXAMPLE = """
scar serve
scar serve --private --port 8100
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--private", action="store_true", help="show private lessons too (never records)"
    )
    parser.add_argument(
        "--port", type=int, default=8000, help="on loopback (default: 8000; 0 picks a free one)"
    )


def run(args: argparse.Namespace) -> int:
    from scar_tools.publish.mkdocs.serve import serve_site
    from scar_tools.publish.publication import Publication, sources_of

    if not 0 <= args.port <= 65535:
        raise ScarError("--port must be from 0 to 65535")

    def announce(url: str) -> None:
        what = "public and private lessons" if args.private else "the site"
        print(f"Serving {what} at {url} (Ctrl-C stops it)", flush=True)

    # A preview may hold private text, so it must be removed when the terminal closes too.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    sources = sources_of(open_audience(args).brain.project)
    serve_site(
        lambda: Publication(open_audience(args).brain, args.private), sources, args.port, announce
    )
    return 0
