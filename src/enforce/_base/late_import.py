"""Loading a module of ours even while the interpreter exits, as a `__del__` may need to."""

import atexit
import builtins
import os
import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

_PACKAGE_PARENT = __file__.rsplit("/", 3)[0]

# By then `sys.modules` is empty, and `import` and `open` have stopped working.
_namespaces: dict[str, dict[str, Any]] = {}


@atexit.register
def _keep_namespaces() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith("enforce."):
            _namespaces[name] = vars(module)


def load_module(name: str) -> None:
    if sys.is_finalizing():
        _namespace_of(name)
    else:
        import_module(name)


def _namespace_of(name: str) -> dict[str, Any]:
    if name not in _namespaces:
        path = f"{_PACKAGE_PARENT}/{name.replace('.', '/')}.py"
        descriptor = os.open(path, os.O_RDONLY)
        source = os.read(descriptor, os.fstat(descriptor).st_size)
        os.close(descriptor)
        _namespaces[name] = {"__name__": name, "__builtins__": _BUILTINS}
        exec(compile(source, path, "exec"), _namespaces[name])
    return _namespaces[name]


def _import_from(name: str, _: object, __: object, members: tuple[str, ...], level: int) -> object:
    namespace = _namespace_of(name)
    if "__path__" not in namespace:
        return SimpleNamespace(**{each: namespace[each] for each in members})
    modules = {each: SimpleNamespace(**_namespace_of(f"{name}.{each}")) for each in members}
    return SimpleNamespace(**modules)


_BUILTINS = vars(builtins) | {"__import__": _import_from}
