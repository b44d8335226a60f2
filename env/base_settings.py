"""What every settings class is made of."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, WrapValidator


class Settings(BaseModel):
    """Immutable and validated. An unknown key is an error."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


def _refuse_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def _seat_or_name(agent: Any, as_seat: Callable[[Any], int]) -> Any:
    return agent if isinstance(agent, str) and not agent.isdecimal() else as_seat(agent)


_FLOAT32_RANGE = Field(ge=-1e38, le=1e38)

Integer = Annotated[int, BeforeValidator(_refuse_bool)]
Number = Annotated[float, _FLOAT32_RANGE, BeforeValidator(_refuse_bool)]
Rate = Annotated[Number, Field(ge=0)]
Probability = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[Integer, Field(ge=1, le=10**9)]
Index = Annotated[Integer, Field(ge=0)]
Label = Annotated[str, Field(coerce_numbers_to_str=True)]
Agent = Annotated[Index, WrapValidator(_seat_or_name), PlainSerializer(lambda agent: agent)]
