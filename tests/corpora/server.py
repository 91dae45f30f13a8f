"""A web server on loopback that can misbehave as publishers' hosts do."""

import hashlib
import io
import tarfile
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from earmark.rehearsal import archives


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def tarred(members):
    """A member whose content is text is a link to that path."""
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, start = self.server, 0
        fault = server.faults.pop(0) if server.faults else None
        content = server.files.get(self.path[1:])
        tag = f'"{hashlib.md5(content or b"").hexdigest()}"'
        if server.resumes and self.headers["If-Range"] == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        server.requests.append((self.path[1:], start))
        if content is None or fault == "busy":
            self.send_error(503 if fault else 404)
            return
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", len(content) - start)
        self.end_headers()
        self.wfile.write(content[start : start + 1000 if fault == "drop" else None])

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Set `files`, and `faults` for the next requests. `requests` has each name and first byte."""
    with archives.serving(_Handler) as server:
        server.files, server.faults, server.requests, server.resumes = {}, [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server
