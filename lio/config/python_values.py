"""Settings that were given from Python, as the values that a config file would hold."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from lio.errors import InputError


def plain(value: Any, in_kwargs: bool = False) -> Any:
    """Turn NumPy's values into Python's, and tuples into lists, except within `kwargs`."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return value.tolist()
    # A game's argument may be some other kind of mapping, such as a Gymnasium `Dict` space.
    if type(value) is dict or (isinstance(value, Mapping) and not in_kwargs):
        return {
            plain(key, True): plain(x, in_kwargs or "kwargs" in str(key).split("."))
            for key, x in value.items()
        }
    if type(value) in (list, tuple, range):
        each = [plain(x, in_kwargs) for x in value]
        return tuple(each) if in_kwargs and type(value) is tuple else each
    return value


def savable(value: Any) -> Any:
    """Return `env.kwargs` as config.yaml holds them. JSON would lose tuples and numbered keys."""
    if isinstance(value, dict):
        return {savable(key): savable(x) for key, x in value.items()}
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(savable, value))
    try:
        return to_jsonable_python(value)
    except PydanticSerializationError:
        raise InputError(
            f"env.kwargs holds a {type(value).__name__}, which config.yaml cannot keep; "
            "make it inside a factory of your own"
        ) from None
