"""The finished part of a run, kept beside its table until the run is complete."""

import json
import sqlite3
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint, require_format, stamp
from earmark.core.progress import note
from earmark.scoring.tasks import Outcome, Task

FORMAT_VERSION = 1


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def resume(
        self, task: Task, paths: Sequence[Path], run: Callable[[list[Path]], Generator[Outcome]]
    ) -> Generator[Outcome]:
        """Every path's outcome, in order: the saved one if nothing has changed, or else `run`'s."""
        settings = fingerprint(repr(task), version("earmark"))
        keys = [fingerprint(settings, str(path), stamp(path)) for path in paths]
        saved = {key for (key,) in self._database.execute("SELECT key FROM done")}
        left = [path for path, key in zip(paths, keys, strict=True) if key not in saved]
        if saved:
            note(f"Resuming: {len(paths) - len(left):,} of {len(paths):,} files are already done")
        with closing(run(left)) as fresh:
            for key in keys:
                yield self._read(key) if key in saved else self._keep(key, next(fresh))

    def _read(self, key: str) -> Outcome:
        found = self._database.execute("SELECT outcome FROM done WHERE key = ?", [key])
        return Outcome(**json.loads(found.fetchone()[0]))

    def _keep(self, key: str, outcome: Outcome) -> Outcome:
        if outcome.scored:  # A file that failed is tried again, as the cause may have passed.
            self._database.execute(
                "INSERT INTO done VALUES (?, ?)", [key, json.dumps(vars(outcome))]
            )
        return outcome


@contextmanager
def journal_for(table: Path) -> Iterator[Journal]:
    """Also a lock on the table. It is kept only if the block fails with work to resume."""
    path = table.with_name(f".{table.name}.resume")
    table.parent.mkdir(parents=True, exist_ok=True)
    worth_keeping = True
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            _prepare(database, path)
            try:
                yield Journal(database)
                database.execute("DELETE FROM done")
            finally:
                worth_keeping = bool(database.execute("SELECT 1 FROM done LIMIT 1").fetchall())
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise EarmarkError(f"another run is writing {table}") from None
        raise EarmarkError(f"progress cannot be kept in {path}: {error}") from None
    finally:
        if not worth_keeping:
            path.unlink(missing_ok=True)


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.executescript(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
    )
    if found := database.execute("PRAGMA user_version").fetchone()[0]:
        require_format(path, found, FORMAT_VERSION)
    database.executescript(
        f"PRAGMA user_version = {FORMAT_VERSION};"
        "CREATE TABLE IF NOT EXISTS done (key TEXT PRIMARY KEY, outcome TEXT)"
    )
