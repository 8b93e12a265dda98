"""Serve a folder on this computer only, as a plain static host would."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class StaticFiles(SimpleHTTPRequestHandler):
    # The system's table can be wrong for these, and browsers insist on them.
    extensions_map = {  # noqa: RUF012 - declared so by the base class
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(folder: Path, port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(StaticFiles, directory=folder))
    except OSError as error:
        sys.exit(f"Cannot use port {port}: {error.strerror}. Choose another with --port.")
    print(f"Open http://localhost:{server.server_port}/ (Ctrl+C stops the server)", flush=True)
    server.serve_forever()
