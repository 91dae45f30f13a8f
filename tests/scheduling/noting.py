"""A small graph whose stages only note what they were given. A `.hold` file keeps one running."""

import json
import shutil

from tests.graph import ROOT

GRAPH = """
stages:
  check: {cmd: python stage.py checked, deps: [params.yaml], outs: [checked]}
  train:
    foreach: ${runs}
    do:
      cmd: python stage.py ${key}
      meta: {threads: pinned, gpu: true}
      params: ["runs.${key}"]
      deps: [checked, stage.py]
      outs: ["${key}"]
  wide: {cmd: python stage.py wide, meta: {threads: 64, owner: me}, deps: [checked], outs: [wide]}
  score: {cmd: python stage.py score, deps: [a], params: [scale], outs: [score]}
"""
STAGE = """
import json, os, pathlib, sys, time
name, started = sys.argv[1], time.time()
pathlib.Path(f"{name}.pid").write_text(str(os.getpid()))
while os.path.exists(f"{name}.hold"):
    time.sleep(0.05)
seen = {key: os.environ.get(key) for key in ("CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS")}
with open("log", "a") as log:
    print(json.dumps(seen | {"name": name, "span": [started, time.time()]}), file=log)
pathlib.Path(name).write_text(name)
"""


def noting_workspace(tmp_path):
    folder = tmp_path / "a workspace"
    (folder / ".dvc").mkdir(parents=True)
    (folder / ".dvc/config").write_text("[core]\nno_scm = true\nanalytics = false\n")
    (folder / "dvc.yaml").write_text(GRAPH)
    (folder / "stage.py").write_text(STAGE)
    (folder / "params.yaml").write_text("threads: 1\nscale: 1\nruns: {a: 1, b: 1, c: 1}\n")
    shutil.copy(ROOT / "Snakefile", folder)
    shutil.copytree(ROOT / "pipeline/slurm", folder / "pipeline/slurm")
    return folder


def ran(workspace):
    return [json.loads(line) for line in (workspace / "log").read_text().splitlines()]
