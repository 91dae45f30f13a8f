"""Runs each stage of the workspace here on a full disk, kills it, and then lets it finish.

It prints what happened as lines of JSON. Each attempt is a fork, so torch is imported only once.
The workspace must be alone on a small disk.
"""

import hashlib
import importlib
import json
import os
import resource
import runpy
import shutil
import signal
import sys
import traceback
from functools import partial
from itertools import count
from pathlib import Path

import networkx
from dvc.repo import Repo

FILLER = Path("filler")
PAGE = 4096


def files(outputs):
    paths = (path for out in outputs for path in (out, *out.rglob("*")))
    return [path for path in paths if path.is_file() and path.suffix != ".partial"]


def contents(outputs):
    return {str(path): hashlib.md5(path.read_bytes()).hexdigest() for path in files(outputs)}


def remove(*paths):
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def leave_free(disk, size):
    with (disk / FILLER).open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - size)


def die_within_a_write(size):
    """The system ends a process whose file outgrows the limit, whichever library is writing."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def die_before_a_rename(which):
    renames = count(1)

    def hook(event, _):
        if event == "os.rename" and next(renames) == which:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def attempt(stage, mishap=lambda: None):
    """As DVC does it: delete the outputs, and run the command."""
    remove(*(Path(out.def_path) for out in stage.outs if not out.persist))
    reading, writing = os.pipe()
    if not (child := os.fork()):
        status = 0
        try:
            os.dup2(writing, 1), os.dup2(writing, 2)
            sys.argv = stage.cmd.split()[2:]
            mishap()
            runpy.run_module("earmark.stages", run_name="__main__")
        except SystemExit as stop:
            status = stop.code
        except BaseException:
            status = 1
            traceback.print_exc()
        os._exit(status)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        printed = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    remove(FILLER)
    return status, printed


def mishaps(sizes):
    pages = sum(-(-size // PAGE) for size in sizes)
    # The last page of the first file is the one that a library writes as it closes.
    free = sorted({0, -(-sizes[0] // PAGE) - 1, pages // 2, pages - 1})
    yield "full", [partial(leave_free, Path(), PAGE * one) for one in free]
    renames = [partial(die_before_a_rename, which) for which in (1, 2, 3)]
    yield "kill", [partial(die_within_a_write, max(sizes) // 2), *renames]


def interrupt(stage, kind):
    outputs = [Path(out.def_path) for out in stage.outs]
    whole, sizes = contents(outputs), [file.stat().st_size for file in sorted(files(outputs))]
    for name, series in mishaps(sizes):
        remove(*outputs, Path(".work"))
        # Each attempt finds what those before it left.
        for mishap in (*series, None):
            status, printed = attempt(stage, *[mishap] * bool(mishap))
            told = {"stage": kind, "mishap": mishap and name, "status": status, "printed": printed}
            print(json.dumps(told | {"whole": contents(outputs) == whole}), flush=True)


def main():
    with Repo() as repo:
        stages = [*networkx.topological_sort(repo.index.graph)][::-1]
    kinds = {stage: stage.cmd.split()[3] for stage in stages}
    for module in ("torch._dynamo", "transformers.models.wavlm.modeling_wavlm", "visqol"):
        importlib.import_module(module)
    for kind in set(kinds.values()):
        importlib.import_module(f"earmark.stages.{kind}")
    last_of_kind = {kind: stage for stage, kind in kinds.items()}
    for stage, kind in kinds.items():
        status, printed = attempt(stage)
        assert status == 0, printed
        if stage is last_of_kind[kind] or kind == "train":
            interrupt(stage, kind)


if __name__ == "__main__":
    main()
