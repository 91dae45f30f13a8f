"""Settings that are checked when they are read."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from earmark.core.errors import EarmarkError


def unknown(kind: str, name: object, allowed: Iterable[str]) -> str:
    """The message for a name that is not among the allowed ones."""
    names = list(allowed)
    close = get_close_matches(str(name), names, n=1)
    hint = f" (did you mean '{close[0]}'?)" if close else ""
    return f"unknown {kind} '{name}'{hint}; allowed: {', '.join(names) or 'none'}"


class Schema(BaseModel):
    """Immutable settings in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and cls.model_config.get("extra") != "allow":
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(unknown("key", key, cls.model_fields))
        return data


def parse[SchemaT: BaseModel](schema: type[SchemaT], data: object, where: str = "") -> SchemaT:
    """Check `data`, which sits under the dotted key `where`, against `schema`."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        problems = []
        for fault in error.errors():
            key = ".".join(str(part) for part in (where, *fault["loc"]) if part != "")
            message = fault["msg"].removeprefix("Value error, ")
            if not isinstance(fault["input"], Mapping):
                message += f" (got {fault['input']!r})"
            problems.append(f"{key}: {message}" if key else message)
        raise EarmarkError("\n".join(problems)) from None


def merge(defaults: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`defaults` with `changes` laid over it. Mappings merge; anything else is replaced."""
    merged = dict(defaults)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def read_yaml(path: Path) -> dict[str, Any]:
    return parse_yaml(path, str(path))


def parse_yaml(source: Path | bytes, name: str) -> dict[str, Any]:
    """Read a mapping with the parser that DVC uses, so that both see the same values."""
    try:
        content = YAML(typ="safe", pure=True).load(source)
    except YAMLError as error:
        raise EarmarkError(f"{name} is not valid YAML: {error}") from None
    if not isinstance(content, dict | None):
        raise EarmarkError(f"{name} must hold 'key: value' lines")
    return content or {}
