"""What every settings class is made of."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

ADDED = object()
"""Marks a setting that is newer than format 1. Left at its default, it does not rename a sweep's
jobs, so that a sweep begun by an earlier release still resumes."""


class Settings(BaseModel):
    """Immutable and validated. An unknown key is an error."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    def added_defaults(self) -> set[str]:
        """Return the names of the `ADDED` settings that have their default values."""
        return {
            name
            for name, field in type(self).model_fields.items()
            if ADDED in field.metadata and getattr(self, name) == field.default
        }


def _refuse_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


_FLOAT32_RANGE = Field(ge=-1e38, le=1e38)

Integer = Annotated[int, BeforeValidator(_refuse_bool)]
Number = Annotated[float, _FLOAT32_RANGE, BeforeValidator(_refuse_bool)]
Rate = Annotated[Number, Field(ge=0)]
Probability = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[Integer, Field(ge=1, le=10**9)]
Index = Annotated[Integer, Field(ge=0)]
Label = Annotated[str, Field(coerce_numbers_to_str=True)]
