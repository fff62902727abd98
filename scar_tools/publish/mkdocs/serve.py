"""A preview of the site on loopback, rebuilt when its sources change."""

import logging
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.livereload import LiveReloadServer

from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.publish.mkdocs.build import Built, build_site
from scar_tools.publish.publication import Publication

HOST = "127.0.0.1"


class _Preview(LiveReloadServer):
    def __init__(self, builder: Callable[[], None], port: int, built: Built) -> None:
        super().__init__(builder, HOST, port, str(built.out), urlsplit(built.url).path)
        self.on_listening: Callable[[str], None] = lambda _url: None
        self.error_handler = lambda _code: (built.out / "404.html").read_bytes()

    def server_activate(self) -> None:
        super().server_activate()
        self.on_listening(f"http://{HOST}:{self.server_address[1]}{self.mount_path}")

    def serve_request(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        # Check the host name, or any web page could read the preview by DNS rebinding.
        if environ.get("HTTP_HOST", HOST).partition(":")[0].lower() not in (HOST, "localhost"):
            start_response("403 Forbidden", [("Content-Type", "text/plain")])
            return [f"This preview answers only at {HOST} and localhost.\n".encode()]
        return super().serve_request(environ, start_response)


def serve_site(
    read: Callable[[], Publication], port: int, on_listening: Callable[[str], None]
) -> None:
    """Serve until interrupted. The preview is in a temporary folder, never the output folder."""
    logging.getLogger("mkdocs.livereload").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(prefix="scar-preview-") as folder:
        out = Path(folder, "site")

        def rebuild() -> None:
            try:
                build_site(read(), out)
            except ScarError as error:
                warn(f"{error}\nStill showing the last good site.")

        built = build_site(read(), out)
        server = _Preview(rebuild, port, built)
        server.on_listening = on_listening
        for path in built.sources:
            server.watch(str(path))
        try:
            server.serve()  # type: ignore[no-untyped-call]
        except OSError as error:
            raise ScarError(
                f"cannot listen on port {port}: {error.strerror}", "choose another with --port"
            ) from error
        finally:
            with suppress(RuntimeError):
                server.shutdown()
