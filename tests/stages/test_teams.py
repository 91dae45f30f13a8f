"""A second clone of the toy graph, whose speech is restricted, through a remote."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.graph import run

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("graph")]


def test_a_clone_audits_what_it_has_and_with_the_corpus_retrains_nothing(built, tmp_path):
    first, clone = tmp_path / "first", tmp_path / "clone"
    shutil.copytree(built.with_name("untouched"), first, symlinks=True)
    run(first, "dvc", "remote", "add", "--default", "team", tmp_path / "store")
    run(first, "git", "add", "--", ".", ":!my speech")
    run(first, "git", "-c", "user.name=a", "-c", "user.email=a@a", "commit", "--message", "Run")
    run(first, "dvc", "push")
    run(first, "git", "clone", ".", clone)
    run(clone, "dvc", "pull", "--allow-missing")

    report = "reports/toy/report.html"
    assert (clone / report).read_bytes() == (first / report).read_bytes()
    command = [sys.executable, "-c", "from earmark.cli.main import main; main()", "audit"]
    audit = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    assert audit.returncode == 3, audit.stdout + audit.stderr
    for absent in ("my speech", "data/toy/sets/plain", "data/toy/corpora/proxy"):
        assert re.search(f"^unchecked .*{absent}.* absent", audit.stdout, re.MULTILINE)

    shutil.copytree(first / "my speech", clone / "my speech")
    ran = re.findall(r"Running stage '(\w+)", run(clone, "dvc", "repro"))
    assert ran and not [name for name in ran if name.startswith(("train", "predict", "evaluate"))]
    assert run(clone, "git", "diff", "dvc.lock") == ""
    run(clone, "earmark", "audit")
