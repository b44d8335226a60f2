"""Messages for misspelt names and mistaken values."""

import difflib
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from lio.errors import InputError

S = TypeVar("S", bound=BaseModel)


def nearest(word: object, choices: Iterable[str]) -> str:
    """The end of an error message: the closest of `choices`, or else all of them."""
    choices = list(choices)
    word = str(word)[:100].lower()
    close = difflib.get_close_matches(word, choices, n=1)
    close = close or [choice for choice in choices if word.startswith(f"{choice}_")]
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"


def validated(kind: type[S], values: Any, name: str) -> S:
    """For what stands beside a config, such as a study's keys."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        detail = error.errors()[0]
        where = "".join(f", {part}" for part in detail["loc"])
        message = detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            message = f"unknown key; {nearest(detail['loc'][-1], kind.model_fields)}"
        raise InputError(f"{name}{where}: {message}") from None
