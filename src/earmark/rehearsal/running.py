"""Preparing the current workspace for a rehearsal, and running its graph."""

import io
import os
from typing import Any
from unittest.mock import patch

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.stage.exceptions import StageCmdFailedError
from ruamel.yaml import YAML

from earmark.core.errors import EarmarkError
from earmark.core.files import write_text
from earmark.core.progress import note
from earmark.core.template import TEMPLATE
from earmark.core.workspace import PARAMS
from earmark.corpora.downloads.sources import SOURCES
from earmark.rehearsal import archives, encoders
from earmark.rehearsal.forking import run_forked
from earmark.rehearsal.settings import ENCODERS, rehearsal_params


def prepare(paper: dict[str, Any], seeds: int, address: str) -> None:
    """params.yaml comes last, so that it never asks for a download from a publisher."""
    note("Making stand-ins for the archives and encoders")
    archives.build_archives(paper["downloads"])
    archives.redirect_sources(TEMPLATE / SOURCES, address)
    # As deep as the real one, since Table VI has a run for each layer.
    encoders.save_wavlm(ENCODERS / "wavlm-large", encoders.WAVLM_LARGE["num_hidden_layers"])
    encoders.save_wav2vec2(ENCODERS / "wav2vec2-base")
    encoders.save_whisper(ENCODERS / "whisper-large-v3")
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(rehearsal_params(paper, seeds), text := io.StringIO())
    write_text(
        PARAMS, f"# Derived from the paper profile by `earmark rehearse`.\n{text.getvalue()}"
    )


def _run_command(shell: str, command: str, /, **_: Any) -> None:
    if status := run_forked(command):
        raise StageCmdFailedError(command, status)


def reproduce(targets: list[str]) -> None:
    """`dvc repro`, except that stages are forked, and dvc.lock is not rewritten after each.

    On this graph the rewriting would take longer than the stages. After a kill, DVC's run cache
    restores most of what the lock has missed.
    """
    unrecorded: list[Any] = []

    def record() -> None:
        if unrecorded:
            unrecorded[0].dvcfile.dump_stages(unrecorded, update_pipeline=False)
            unrecorded.clear()

    def run(stage: Any, **options: Any) -> Any:
        if stage.name == "lineage":  # It reads the lock.
            record()
        if changed := stage.reproduce(**options):
            unrecorded.append(stage)
        return changed

    try:
        with Repo() as repo, patch("dvc.stage.run._run", _run_command):
            try:
                repo.reproduce(targets, repro_fn=run)
            finally:
                record()
    except DvcException as error:
        raise EarmarkError(f"{error}: {error.__cause__}" if error.__cause__ else error) from None


def rehearse(paper: dict[str, Any], seeds: int, targets: list[str]) -> None:
    os.environ.update(HF_HUB_OFFLINE="1", no_proxy=archives.LOOPBACK)
    with archives.serving() as server:
        prepare(paper, seeds, f"http://{archives.LOOPBACK}:{server.server_port}")
        reproduce(targets)
