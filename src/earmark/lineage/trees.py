"""Traces as trees for a terminal. Labels are `Text`, so that no name is read as markup."""

import json
from typing import Any

from rich.text import Text
from rich.tree import Tree

from earmark.lineage.findings import some

_LONGEST_SETTING = 240


def _add(tree: Tree, label: str, style: str = "") -> Tree:
    return tree.add(Text(label, style))


def _pairs(content: dict[str, Any]) -> str:
    shown = {key: value for key, value in content.items() if value not in ("", [], None)}
    return ", ".join(f"{key}: {_value(value)}" for key, value in shown.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_pairs(value)})"
    return f"[{', '.join(map(_value, value))}]" if isinstance(value, list) else str(value)


def _add_stage(tree: Tree, trace: dict[str, Any], name: str, shown: set[str]) -> None:
    stage = trace["stages"][name]
    if name in shown:
        _add(tree, f"{name} (above)", "dim")
        return
    shown.add(name)
    # A link only passes a hash on.
    if stage["kind"] != "link" or name in trace["made_by"]:
        tree = _add(tree, f"{name}  code {stage['code']}", "bold")
        for key, value in stage["params"].items():
            text = json.dumps(value, ensure_ascii=False)
            long = len(text) > _LONGEST_SETTING
            _add(tree, f"{key} = {text[:_LONGEST_SETTING]}{'... (all with --json)' * long}")
        for path, md5 in stage["inputs"].items():
            _add(tree, f"read {path}  md5 {md5[:12]}", "dim")
    for origin in stage["origins"]:
        _add(tree, _pairs(origin), "cyan")
    for machine in stage.get("hardware", []):
        _add(tree, f"trained on {_pairs(machine)}")
    for need in stage["needs"]:
        if need != "check":  # Every stage needs it, for the libraries that are listed once.
            _add_stage(tree, trace, need, shown)


def backward_tree(trace: dict[str, Any]) -> Tree:
    about = (
        f"  (profile {trace['profile']}, from {trace['read_from']})" if "stages" in trace else ""
    )
    tree = Tree(Text(trace["target"] + about))
    if "weights_sha256" in trace:
        _add(tree, f"weights: sha256 {trace['weights_sha256']}")
    if outdated := trace.get("outdated"):
        _add(tree, f"outdated: {some(outdated)}", "yellow")
    if utterance := dict(trace.get("utterance", {})):
        files, spans = utterance.pop("files"), utterance.pop("spans")
        branch = _add(tree, f"utterance {_pairs(utterance)}")
        for file in files:
            _add(branch, _pairs(file), "cyan")
        for span in spans:
            part = _add(branch, f"samples {span['start']} to {span['end']}")
            for step in span["steps"]:
                _add(part, f"{step['code']}, seed {step['seed']}, {_pairs(step['values'])}")
    branch = _add(tree, "inherited terms" + ": none" * (not trace["terms"]), "bold")
    for term, sources in trace["terms"].items():
        _add(branch, f"{term}: {'; '.join(sources)}")
    for origin in trace.get("origins", []):
        _add(tree, _pairs(origin), "cyan")
    if "stages" in trace:
        shown: set[str] = set()
        for name in trace["made_by"]:
            _add_stage(tree, trace, name, shown)
        _add(tree, f"libraries: {_pairs(trace['libraries'])}")
        software = _pairs(trace["recorded_on"] or {}) or "unknown until the lineage stage has run"
        _add(tree, f"where the record was written: {software}")
    return tree


def forward_tree(name: str, held: dict[str, Any]) -> Tree:
    tree = Tree(Text(name))
    for title, content in held.items():
        branch = _add(tree, title.replace("_", " ") + ": none" * (not content), "bold")
        for key in content:
            if isinstance(content, list):
                _add(branch, key)
                continue
            parts = content[key] if isinstance(content[key], dict) else {"": content[key]}
            for split, names in parts.items():
                _add(branch, f"{f'{key} {split}'.strip()}: {some(names)}")
    return tree
