"""The Snakefile, on one machine."""

import os
import signal
import sys
from itertools import combinations

import psutil
import pytest
from dvc.repo import Repo

from earmark.scheduling.staleness import Staleness
from tests.graph import edit
from tests.scheduling.noting import noting_workspace, ran
from tests.scheduling.processes import environment, finish, start, wait_for


@pytest.fixture
def workspace(tmp_path):
    return noting_workspace(tmp_path)


def test_only_stages_that_dvc_calls_changed_are_stale(workspace, monkeypatch):
    for name, value in environment(workspace).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(workspace)

    def stale():
        with Repo() as repo:
            found = {stage.addressing for stage in filter(Staleness(), repo.index.stages)}
            assert found == set(repo.status())
        return found

    assert len(stale()) == 6
    with Repo() as repo:
        repo.reproduce()
    assert not stale()
    edit(workspace / "params.yaml", "b: 1", "b: 2")
    assert stale() == {"check", "train@b"}
    edit(workspace / "params.yaml", "scale: 1", "")
    (workspace / "wide").unlink()
    edit(workspace / "dvc.yaml", "stage.py checked", "stage.py checked now")
    assert stale() == {"check", "train@b", "score", "wide"}
    edit(workspace / "stage.py", "0.05", "0.1")
    assert len(stale()) == 6


@pytest.mark.slow
def test_a_dry_run_and_single_targets(workspace):
    printed = finish(workspace, "snakemake", "--dry-run")
    assert "train@b" in printed and not (workspace / "log").exists()
    finish(workspace, "snakemake", "--cores", "2", "score")
    assert [job["name"] for job in ran(workspace)] == ["checked", "a", "score"]
    finish(workspace, "snakemake", "--cores", "2", "train@c")
    finish(workspace, "snakemake", "--cores", "2", "train")
    assert [job["name"] for job in ran(workspace)][3:] == ["c", "b"]
    edit(workspace / "params.yaml", "b: 1", "b: 2")
    printed = finish(workspace, "snakemake", "--dry-run")
    assert "train@b" in printed and "train@a" not in printed


@pytest.mark.slow
def test_jobs_share_out_the_cores_and_the_gpus(workspace):
    for name in "abc":
        (workspace / f"{name}.hold").touch()
    process = start(workspace, "snakemake", "--cores", "3", CUDA_VISIBLE_DEVICES="4,7")
    wait_for(lambda: len(list(workspace.glob("?.pid"))) == 2, process)
    for hold in workspace.glob("*.hold"):
        hold.unlink()
    assert process.wait() == 0, process.log.read_text()

    jobs = {job["name"]: job for job in ran(workspace)}
    assert {jobs[name]["CUDA_VISIBLE_DEVICES"] for name in "abc"} == {"4", "7"}
    assert (jobs["wide"]["OMP_NUM_THREADS"], jobs["wide"]["CUDA_VISIBLE_DEVICES"]) == ("3", "")
    for job in jobs.values():
        beside = [o for o in jobs.values() if o["span"][0] <= job["span"][0] < o["span"][1]]
        assert sum(int(other["OMP_NUM_THREADS"]) for other in beside) <= 3
        devices = filter(None, (other["CUDA_VISIBLE_DEVICES"] for other in beside))
        assert all(one != other for one, other in combinations(devices, 2))
    assert "Nothing to be done" in finish(workspace, "snakemake", "--cores", "3")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs a process's affinity")
def test_a_network_with_more_threads_than_cores_stays_on_those_cores(workspace):
    edit(workspace / "params.yaml", "threads: 1", "threads: 2")
    edit(
        workspace / "stage.py", "write_text(name)", "write_text(str(len(os.sched_getaffinity(0))))"
    )
    finish(workspace, "snakemake", "--cores", "1", "train@a")
    assert (workspace / "a").read_text() == "1"
    assert (workspace / "checked").read_text() == str(len(os.sched_getaffinity(0)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
        (os.killpg, signal.SIGINT),
        (os.killpg, signal.SIGKILL),
    ],
)
def test_stages_end_with_snakemake_and_a_rerun_finishes(workspace, send, number):
    (workspace / "a.hold").touch()
    process = start(workspace, "snakemake", "--cores", "1", "train@a")
    wait_for((workspace / "a.pid").exists, process)
    started = psutil.Process(process.pid).children(recursive=True)
    send(process.pid, number)
    assert process.wait(60) != 0
    assert psutil.wait_procs(started, 60)[1] == []
    (workspace / "a.hold").unlink()
    finish(workspace, "snakemake", "--cores", "1", "train@a")
    assert [job["name"] for job in ran(workspace)] == ["checked", "a"]


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_failure_is_reported(workspace):
    (workspace / "a.hold").touch()
    first = start(workspace, "snakemake", "--cores", "1", "score")
    wait_for((workspace / "a.pid").exists, first)
    second = start(workspace, "snakemake", "--cores", "1")
    assert second.wait() != 0 and "another snakemake is running" in second.log.read_text()
    os.kill(int((workspace / "a.pid").read_text()), signal.SIGTERM)
    assert first.wait() != 0 and "failed to reproduce 'train@a'" in first.log.read_text()
    assert not (workspace / "score").exists()
