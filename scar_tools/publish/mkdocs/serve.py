"""A preview of the site on loopback, rebuilt when its sources change."""

import logging
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileSystemEvent, FileSystemEventHandler

from scar_tools.brain.layout import is_litter
from scar_tools.errors import ScarError
from scar_tools.progress import warn
from scar_tools.publish.mkdocs.build import build_site
from scar_tools.publish.publication import Publication
from scar_tools.publish.templating import templates

HOST = "127.0.0.1"


class _Changes(FileSystemEventHandler):
    """Reports a change to one of the sources, other than an editor's lock file or backup."""

    def __init__(self, sources: list[Path], report: Callable[[], None]) -> None:
        self._sources, self._report = sources, report

    def on_any_event(self, event: FileSystemEvent) -> None:
        paths = (Path(str(path)) for path in (event.src_path, event.dest_path) if path)
        ours = (path for path in paths if any(map(path.is_relative_to, self._sources)))
        if not event.is_directory and not all(is_litter(path.name) for path in ours):
            self._report()


class _Preview(LiveReloadServer):
    """While the last build has failed, every page shows its error."""

    def __init__(self, read: Callable[[], Publication], port: int, out: Path) -> None:
        super().__init__(self.rebuild, HOST, port, str(out))
        self.on_listening: Callable[[str], None] = lambda _url: None
        self.error_handler = lambda _code: self._reloading((out / "404.html").read_bytes())
        self._read = read
        self._error = ""

    def rebuild(self) -> None:
        try:
            built = build_site(self._read(), Path(self.root))
        except Exception as error:  # MkDocs would leave every request waiting
            self._error = str(error) if isinstance(error, ScarError) else repr(error)
            warn(self._error)
        else:
            self._error = ""
            self.mount_path = urlsplit(built.url).path.rstrip("/") + "/"

    def _reloading(self, page: bytes) -> bytes:
        """The page with the script that reloads it after the next build."""
        return bytes(self._inject_js_into_html(page, self._visible_epoch))  # type: ignore[no-untyped-call]

    def watch_sources(self, sources: list[Path]) -> None:
        """A file is watched through its folder, since an editor may replace it to save it."""
        changes = _Changes(sources, self._ask_for_rebuild)
        for folder, whole in {(p, True) if p.is_dir() else (p.parent, False) for p in sources}:
            if folder.is_dir():
                self.observer.schedule(changes, str(folder), recursive=whole)
                self._watched_paths[str(folder)] = 1

    def _ask_for_rebuild(self) -> None:
        with self._rebuild_cond:
            self._want_rebuild = True
            self._rebuild_cond.notify_all()

    def server_activate(self) -> None:
        super().server_activate()
        self.on_listening(f"http://{HOST}:{self.server_address[1]}{self.mount_path}")

    def serve_request(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        # Check the host name, or any web page could read the preview by DNS rebinding.
        if environ.get("HTTP_HOST", HOST).partition(":")[0].lower() not in (HOST, "localhost"):
            start_response("403 Forbidden", [("Content-Type", "text/plain")])
            return [f"This preview answers only at {HOST} and localhost.\n".encode()]
        path = environ["PATH_INFO"]
        if not path.startswith("/livereload/"):
            with self._epoch_cond:
                self._epoch_cond.wait_for(lambda: self._visible_epoch == self._wanted_epoch)
                error, epoch = self._error, self._visible_epoch
            if error:
                page = templates().get_template("failure.html").render(error=error).encode()
                start_response("500 Internal Server Error", [("Content-Type", "text/html")])
                return [self._inject_js_into_html(page, epoch)]  # type: ignore[no-untyped-call]
        return super().serve_request(environ, start_response)


def serve_site(
    read: Callable[[], Publication],
    sources: list[Path],
    port: int,
    on_listening: Callable[[str], None],
) -> None:
    """Serve until interrupted. The preview is in a temporary folder, never the output folder."""
    logging.getLogger("mkdocs.livereload").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(prefix="scar-preview-") as folder:
        server = _Preview(read, port, Path(folder, "site"))
        server.on_listening = on_listening
        server.rebuild()
        server.watch_sources(sources)
        try:
            server.serve()  # type: ignore[no-untyped-call]
        except OSError as error:
            raise ScarError(
                f"cannot listen on port {port}: {error.strerror}", "choose another with --port"
            ) from error
        finally:
            with suppress(RuntimeError):
                server.shutdown()
