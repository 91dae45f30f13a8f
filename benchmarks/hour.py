"""Score an hour of speech with every model, at its paper's size, through the commands.

Usage: python benchmarks/hour.py SPEECH_FOLDER [MODEL...]. The weights are random, which changes
neither time nor memory, so nothing is downloaded. It needs 6 GB of disk.
"""

import argparse
import multiprocessing
import tempfile
from pathlib import Path

from full_size import ENCODERS, untrained
from scoring import EARMARK, measure, short_clips, write_long

from earmark.core.parallel import available_cores


def save_model(name: str, path: Path, layers: int | None) -> None:
    untrained(name, layers).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of speech to make the files from")
    parser.add_argument("models", nargs="*", default=list(ENCODERS), help=", ".join(ENCODERS))
    parser.add_argument("--layers", type=int, help="cut each encoder to so many, to save time")
    parser.add_argument("--minutes", type=int, nargs="+", default=[2, 60], help="of each file")
    arguments = parser.parse_args()

    print(f"{available_cores()} cores. Processor seconds with start-up, and peak memory.\n")
    print("| Model | Encoder |" + "".join(f" {minutes} min |" for minutes in arguments.minutes))
    print("|---|---|" + "--:|" * len(arguments.minutes))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        weights, table = folder / "weights.safetensors", folder / "table.csv"
        for minutes in arguments.minutes:
            write_long(folder / f"{minutes}.wav", short_clips(arguments.speech), minutes)
        for name in arguments.models:
            # Apart, so that this process holds neither torch nor the weights.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(save_model, (name, weights, arguments.layers))
            cells = []
            for minutes in arguments.minutes:
                task = ["locate", "--per-file"] if name == "bam" else ["score"]
                files = folder / f"{minutes}.wav", "--model", weights, "-o", table
                run = measure([EARMARK, *task, *map(str, files)])
                table.unlink()
                cells.append(f"{run.processor_seconds:,.0f} s, {run.megabytes:,.0f} MB")
            print(f"| `{name}` | {ENCODERS[name] or ''} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
