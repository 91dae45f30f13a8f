"""What an audit can find."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "unchecked", "broken"]
    subject: str
    detail: str = ""


def verdict(subject: str, fault: str) -> Finding:
    return Finding("broken" if fault else "ok", subject, fault)


def some(names: list[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
