"""What users may set on a method, checked before any training."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from highlit.errors import InputError


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
        if not fault["loc"]:  # a rule about several options
            raise InputError(str(fault["ctx"]["error"]))
        name = fault["loc"][0]
        if fault["type"] == "extra_forbidden":
            raise InputError(f"Unknown option {name!r}. This method takes: {', '.join(cls.model_fields)}.")
        raise InputError(f"Option {name!r} cannot be {fault['input']!r:.60}. {fault['msg']}.")


OptionsT = TypeVar("OptionsT", bound=Options)
