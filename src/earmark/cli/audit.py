"""`earmark audit`: verify the chain from the sources to the figures."""

from collections import Counter, defaultdict
from typing import Annotated

from typer import Exit, Option


def audit(
    sample: Annotated[int, Option(min=1, help="Utterances of each set to render again.")] = 50,
) -> None:
    """Verify hashes, staleness, splits, labels, metrics and audio.

    Exits 1 if a link is broken, and 3 if absent data left something unchecked.
    """
    from earmark.core.workspace import Workspace
    from earmark.lineage.audit import audit as findings

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for check, finding in findings(Workspace(), sample):
        counts[check][finding.verdict] += 1
        if finding.verdict != "ok":
            print(f"{finding.verdict} [{check}] {finding.subject}: {finding.detail}", flush=True)
    for check, count in counts.items():
        print(f"{check}: {', '.join(f'{n:,} {verdict}' for verdict, n in count.items())}")
    total = sum(counts.values(), Counter[str]())
    raise Exit(1 if total["broken"] else 3 if total["unchecked"] else 0)
