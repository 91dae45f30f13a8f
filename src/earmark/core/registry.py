"""Finding a model, reader or plugin by name, without importing its neighbours."""

import importlib
import importlib.util
import pkgutil
import re
import sys
from pathlib import Path
from types import ModuleType

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.schema import unknown

PLUGINS = Path("pipeline/plugins")
_PLAIN_PLUGIN = re.compile(r"(\w[\w-]*\.py):(\w+)", re.ASCII)


def member(package: str, name: str, key: str) -> ModuleType:
    """The module `name` of `package`. `key` is the setting that named it."""
    _require_member(package, name, key)
    return importlib.import_module(f"{package}.{name}")


def _require_member(package: str, name: str, key: str) -> Path:
    (folder,) = importlib.import_module(package).__path__
    names = [found.name for found in pkgutil.iter_modules([folder])]
    if name not in names:
        raise EarmarkError(f"{key}: {unknown('name', name, names)}")
    return Path(folder, f"{name}.py")


def is_plugin(name: str) -> bool:
    return ":" in name or name.endswith(".py")


def source_file(package: str, name: str, key: str) -> Path:
    """The file of a member of `package`, or of a workspace's `file.py:Class`. It is not run.

    The name may come from someone else's checkpoint, so it cannot point anywhere else.
    """
    if not is_plugin(name):
        return _require_member(package, name, key)
    if not (plain := _PLAIN_PLUGIN.fullmatch(name)):
        raise EarmarkError(
            f"{key}: {name!r} must read 'file.py:Class', with the plain name of a file in {PLUGINS}"
        )
    if not (path := PLUGINS / plain[1]).is_file():
        raise EarmarkError(f"{key}: '{name}' needs {path}, which this workspace does not have")
    return path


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
