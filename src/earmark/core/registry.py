"""Finding a model, reader or plugin by name, without importing its neighbours."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path
from types import ModuleType

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.schema import unknown


def member(package: str, name: str, key: str) -> ModuleType:
    """The module `name` of `package`. `key` is the setting that named it."""
    names = [
        found.name for found in pkgutil.iter_modules(importlib.import_module(package).__path__)
    ]
    if name not in names:
        raise EarmarkError(f"{key}: {unknown('name', name, names)}")
    return importlib.import_module(f"{package}.{name}")


def plugin_class(reference: str, folder: Path) -> type:
    """The class that `file.py:Class` (relative to `folder`) or `package.module:Class` names."""
    source, _, name = reference.rpartition(":")
    if not source:
        raise EarmarkError(f"plugin '{reference}' must read 'file.py:Class' or 'module:Class'")
    try:
        is_file = source.endswith(".py")
        module = _import_file(folder / source) if is_file else importlib.import_module(source)
        found: type = getattr(module, name)
    except Exception as error:  # A user's module can raise anything as it loads.
        raise EarmarkError(f"plugin '{reference}' cannot be loaded: {error}") from error
    return found


def _import_file(path: Path) -> ModuleType:
    name = f"earmark_plugin_{file_sha256(path)[:16]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
