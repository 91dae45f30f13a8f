"""Each stage in a process of its own, forked from one that has already imported the libraries.

At a rehearsal's size, importing them for every stage would take longer than all the work.
"""

import multiprocessing
import runpy
import shlex
import sys

_LIBRARIES = [
    "pandas", "pyarrow.parquet", "scipy.signal", "scipy.stats", "sklearn.cluster",
    "sklearn.decomposition", "sklearn.neighbors", "torch._dynamo", "huggingface_hub.hf_api",
    "transformers.models.auto.modeling_auto", "transformers.models.auto.feature_extraction_auto",
    "transformers.models.wavlm.modeling_wavlm", "matplotlib.figure", "pydantic.main", "soundfile",
    "ruamel.yaml", "typer",
]  # fmt: skip


def _as_main(module: str, *arguments: str) -> None:
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")


def run_forked(command: str) -> int | None:
    """The exit status of a command of the form `python -m MODULE ...`."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
    process = context.Process(target=_as_main, args=shlex.split(command.removeprefix("python -m")))
    process.start()
    process.join()
    return process.exitcode
