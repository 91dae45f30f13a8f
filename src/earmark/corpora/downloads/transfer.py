"""One address to one file, continuing after a dropped connection or an interrupted run."""

from http import HTTPStatus
from pathlib import Path

import requests
import tenacity
import urllib3

from earmark.core.errors import EarmarkError
from earmark.core.progress import note, track
from earmark.corpora.downloads.disk import require_space

ATTEMPTS = 6
FIRST_WAIT_SECONDS = 1.0
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1_000_000
_NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)
_WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def transfer(url: str, target: Path) -> None:
    """`target` appears once it is whole. Until then, what has arrived is kept beside it."""
    partial, version = (target.with_name(target.name + end) for end in (".part", ".version"))
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_NETWORK_ERRORS),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(multiplier=FIRST_WAIT_SECONDS),
        before_sleep=lambda state: note(f"{url}: attempt {state.attempt_number} failed; retrying"),
        reraise=True,
    )
    try:
        retrying(_continue, url, partial, version)
    except _NETWORK_ERRORS as error:
        raise EarmarkError(f"failed {ATTEMPTS} times, last with: {error}") from None
    partial.replace(target)
    version.unlink(missing_ok=True)


def _continue(url: str, partial: Path, version: Path) -> None:
    headers = {"Accept-Encoding": "identity"}
    if partial.exists() and version.exists():
        # With If-Range, a file that has changed meanwhile is sent whole, not spliced.
        headers |= {"Range": f"bytes={partial.stat().st_size}-", "If-Range": version.read_text()}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        status = response.status_code
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink(missing_ok=True)
        elif 400 <= status < 500 and status not in _WORTH_RETRYING:
            raise EarmarkError(f"the server answered {status} {response.reason}")
        response.raise_for_status()
        if status != HTTPStatus.PARTIAL_CONTENT:
            partial.write_bytes(b"")
            _remember_version(response, version)
        size = int(response.headers.get("Content-Length", 0))
        require_space(partial.parent, size, url)
        # Not decoded: some servers call a .tar.gz gzip-encoded, and its checksum is of the gzip.
        chunks = response.raw.stream(_CHUNK_BYTES, decode_content=False)
        if size:
            chunks = track(chunks, f"Megabytes of {url}", -(-size // _CHUNK_BYTES))
        with partial.open("ab") as file:
            file.writelines(chunks)


def _remember_version(response: requests.Response, version: Path) -> None:
    tag = response.headers.get("ETag", "W/")
    if validator := response.headers.get("Last-Modified") if tag.startswith("W/") else tag:
        version.write_text(validator)
    else:
        version.unlink(missing_ok=True)
