"""Telling apart classes and functions that have no file of their own, as in a notebook."""

import inspect
import sys
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_PLAIN = (bool, int, float, str, bytes, type(None))


def has_no_file(part: Any) -> bool:
    """A class made inside a function counts too, because one file can make many of those."""
    in_notebook = part.__module__ == "__main__" and not hasattr(sys.modules["__main__"], "__file__")
    return in_notebook or (inspect.isclass(part) and "<locals>" in part.__qualname__)


def fingerprint(value: Any, module: str, seen: tuple[int, ...] = ()) -> Any:
    """Return a value's code and plain constants, with those of what it uses from `module`."""

    def each(values: Any) -> list[Any]:
        return [fingerprint(x, module, (*seen, id(value))) for x in values]

    if isinstance(value, _PLAIN):
        return value
    if id(value) in seen:
        return None
    if isinstance(value, tuple | list | dict):
        return each(value.items() if isinstance(value, dict) else value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, each(value.co_consts)
    if isinstance(value, staticmethod | classmethod | property):
        return each([getattr(value, "__func__", None) or getattr(value, "fget", None)])
    if getattr(value, "__module__", None) != module:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else None
    if isinstance(value, FunctionType):
        used = [value.__globals__.get(name) for name in _names(value.__code__)]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        return each([value.__code__, value.__defaults__, used, enclosed])
    own = vars(value).items() if inspect.isclass(value) else ()
    return each((name, x) for name, x in own if callable(x) or not name.startswith("_"))


def _names(code: CodeType) -> list[str]:
    inner = [name for x in code.co_consts if isinstance(x, CodeType) for name in _names(x)]
    return [*code.co_names, *inner]
