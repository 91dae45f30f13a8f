"""Snakemake on a real Slurm, of one node on loopback."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from earmark.cli.profile import profile_text
from earmark.core.schema import read_yaml
from tests.graph import ROOT, edit
from tests.scheduling.noting import noting_workspace, ran
from tests.scheduling.processes import finish, start, wait_for

HERE = Path(__file__).parent
SNAKEMAKE = ("snakemake", "--profile", "pipeline/slurm")
INSTALLED = all(
    shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    for name in ("slurmctld", "slurmd", "munged", "srun")
)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not INSTALLED, reason="needs Slurm and MUNGE: Debian's slurm-wlm and munge"),
]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    # A socket's path must be short, and pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLURM_CONF", f"{folder}/slurm.conf")
        try:
            subprocess.run([HERE / "one_node_slurm.sh", "start", folder], check=True)
            yield
        finally:
            subprocess.run([HERE / "one_node_slurm.sh", "stop", folder], check=True)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, source_folders):
    folder = tmp_path_factory.mktemp("slurm") / "a workspace"
    shutil.copytree(ROOT / "pipeline", folder / "pipeline")
    shutil.copytree(source_folders / "speech", folder / "speech")
    shutil.copy(HERE / "pausing.py", folder / "pipeline/plugins")
    (folder / "src").symlink_to(ROOT / "src")
    (folder / ".dvc").mkdir()
    for name in ("dvc.yaml", "Snakefile", "requirements.lock", ".dvcignore", ".dvc/config"):
        shutil.copy(ROOT / name, folder / name)
    edit(folder / ".dvc/config", "[core]", "[core]\n    no_scm = true")
    ratings = (f"s{n}/0.flac,{1 + n % 5},{('train', 'val', 'test')[n % 3]}\n" for n in range(12))
    (folder / "ratings.csv").write_text("file,mos,split\n" + "".join(ratings))
    (folder / "params.yaml").write_text(profile_text(HERE / "cluster.yaml"))
    for old, new in (
        ("account: null", "account: speech"),
        ("gpu_partition: null", "gpu_partition: cards"),
        ("max_threads: 8", "max_threads: 1"),
        ("max_memory_gb: 64", "max_memory_gb: 4"),
        ("stages: {}", "stages: {render: {parts: 2}, train: {minutes: 30}}"),
    ):
        edit(folder / "pipeline/slurm/site.yaml", old, new)
    return folder


def queue(columns, *options):
    listed = subprocess.check_output(["squeue", "--noheader", f"--format={columns}", *options])
    return listed.decode().splitlines()


def past(stage, columns):
    """Of each job that a stage has had, in order."""
    rows = (row.split(" ", 1) for row in queue(f"%j {columns}", "--states=all", "--sort=i"))
    return [rest for name, rest in rows if name.startswith(f"{stage}.")]


def preempt():
    subprocess.run(["srun", "--partition=urgent", "--cpus-per-task=8", "true"], check=True)


def recorded(workspace):
    return read_yaml(workspace / "dvc.lock")["stages"]


def test_jobs_get_their_own_gpus_and_no_more_run_than_the_site_allows(tmp_path):
    workspace = noting_workspace(tmp_path)
    edit(workspace / "dvc.yaml", "  train:", "  fit:")
    for name in "abc":
        (workspace / f"{name}.hold").touch()
    process = start(workspace, *SNAKEMAKE, "fit", "--jobs", "2")
    wait_for(lambda: len(list(workspace.glob("?.pid"))) == 2, process)
    together = {path.stem for path in workspace.glob("?.pid")}
    assert len(queue("%i")) == 2
    for hold in workspace.glob("*.hold"):
        hold.unlink()
    assert process.wait() == 0, process.log.read_text()
    devices = {job["CUDA_VISIBLE_DEVICES"] for job in ran(workspace) if job["name"] in together}
    assert devices == {"0", "1"}


def test_resubmission_has_an_end(tmp_path):
    workspace = noting_workspace(tmp_path)
    (workspace / "wide.hold").touch()
    process = start(workspace, *SNAKEMAKE, "wide", "--config", "resubmissions=0")
    wait_for((workspace / "wide.pid").exists, process)
    preempt()
    assert process.wait(120) != 0 and past("wide", "%T %C") == ["PREEMPTED 8"]
    assert "as PREEMPTED, after 0 resubmissions" in process.log.read_text()


def test_rendering_spreads_over_jobs_and_gives_the_same_set(workspace):
    assert "3 of 3 shards are already rendered" in finish(workspace, *SNAKEMAKE, "render")
    assert past("render@many", "%T %a %P %m %l") == ["COMPLETED speech plain 4G 1:00:00"] * 3
    assert not past("check", "%T")
    on_slurm = recorded(workspace)
    edit(workspace / "pipeline/slurm/site.yaml", "account: speech", "account: audio")
    assert "Nothing to be done" in finish(workspace, *SNAKEMAKE, "render")
    finish(workspace, "dvc", "repro", "--force", "--single-item", "render@many")
    assert recorded(workspace) == on_slurm


def test_a_job_that_slurm_refuses_is_not_resubmitted(workspace):
    process = start(workspace, *SNAKEMAKE, "own_corpus", "--config", "partition=absent")
    assert process.wait() != 0
    assert process.log.read_text().count("invalid partition specified") == 1


def test_training_resumes_after_every_kind_of_interruption(workspace):
    """Each attempt trains for one more epoch, and then pauses until it is interrupted."""
    paused, logs = workspace / "paused", []

    def run():
        process = start(workspace, *SNAKEMAKE, "train")
        logs.append(process.log)
        return process

    def training(process):
        wait_for(paused.exists, process)
        paused.unlink()
        [job] = queue("%i", "--partition=cards")
        return job

    (workspace / "pause").touch()
    process = run()
    job = training(process)
    assert past("train@mine", "%C %m %b %l") == ["1 4G gres:gpu:1 30:00"]
    subprocess.run(["scontrol", "update", f"JobId={job}", "TimeLimit=1"], check=True)
    training(process)
    preempt()
    subprocess.run(["scancel", training(process)], check=True)
    assert process.wait(120) != 0 and not queue("%i")
    endings = ["TIMEOUT 1:00", "PREEMPTED 1:00:00", "CANCELLED 1:00:00"]
    assert past("train@mine", "%T %l") == endings

    for send, number in ((os.kill, signal.SIGTERM), (os.killpg, signal.SIGKILL)):
        training(process := run())
        send(process.pid, number)
        assert process.wait(120) != 0
        wait_for(lambda: not queue("%i"), seconds=60)

    # As when the submitting host goes down: no process is left there to cancel the job.
    orphan = training(process := run())
    everything = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for one in everything:
            one.send_signal(number)
    psutil.wait_procs(everything, 60)
    assert queue("%i") == [orphan]

    (workspace / "pause").unlink()
    assert run().wait() == 0, logs[-1].read_text()
    assert not queue("%i")
    printed = "".join(log.read_text() for log in logs)
    assert re.findall(r"Resuming after epoch (\d)", printed) == list("123456")
    interrupted = recorded(workspace)
    finish(workspace, "dvc", "repro", "--force", "--single-item", "train@mine")
    assert recorded(workspace) == interrupted
