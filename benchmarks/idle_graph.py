"""A workspace in which the paper profile's graph is up to date, for timing a run with no work.

    python benchmarks/idle_graph.py FOLDER [--files N] && cd FOLDER && time snakemake --cores 2

The graph, the parameters, the code and dvc.lock's entries are the real ones. The outputs are small
stand-ins, and no stage runs. DVC hashes a file only when it has changed, so their sizes would not
matter, but their number does: N files are spread over the downloads.
"""

import argparse
import os
import shutil
from pathlib import Path

import networkx
from dvc.repo import Repo

from earmark.cli.profile import profile_text

ROOT = Path(__file__).parents[1]


def stand_in(path: Path, files: int) -> None:
    for file in [path / f"{n // 1000}/{n}" for n in range(files)] or [path]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(str(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=300_000)
    arguments = parser.parse_args()
    for name in ("src", "pipeline"):
        shutil.copytree(ROOT / name, arguments.folder / name)
    os.chdir(arguments.folder)
    for name in ("dvc.yaml", "Snakefile", "requirements.lock", ".dvcignore"):
        shutil.copy(ROOT / name, name)
    Path("params.yaml").write_text(profile_text(ROOT / "pipeline/profiles/paper.yaml"))
    with Repo.init(no_scm=True) as repo, repo.lock:
        stages = list(networkx.dfs_postorder_nodes(repo.index.graph))
        downloads = [stage for stage in stages if stage.name.startswith("download@")]
        for stage in stages:
            for dep in stage.deps:
                if Path(dep.def_path).parent.name == "code":
                    stand_in(Path(dep.def_path), 0)
            for out in stage.outs:
                if Path(out.def_path).name == "code":
                    Path(out.def_path).mkdir(parents=True)
                else:
                    files = arguments.files // len(downloads) * (stage in downloads)
                    stand_in(Path(out.def_path), files)
        for stage in stages:
            stage.save(run_cache=False)
            stage.commit()
        stages[0].dvcfile.dump_stages(stages, update_pipeline=False)
    print(f"{len(stages)} stages are up to date in {arguments.folder}")


if __name__ == "__main__":
    main()
