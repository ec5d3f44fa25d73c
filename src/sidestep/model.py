"""The base of everything that is described in a file, with errors that a user can act on."""

import reprlib
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from sidestep.errors import SidestepError, choices

ERRORS_SHOWN = 3


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def from_data(cls, data: object, source: object = "The description") -> Self:
        """Check plain data, such as a parsed file. `source` names it in errors."""
        try:
            return cls.model_validate(data)
        except ValidationError as failure:
            errors = [error for error in failure.errors() if not _follows_from_another(error, failure)]
            # A newer format brings unknown keys, and a misspelt key makes another go missing: causes first.
            errors.sort(key=lambda error: (error["loc"] != ("format",), error["type"] != "extra_forbidden"))
            problems = " ".join(cls._describe(error) for error in errors[:ERRORS_SHOWN])
            raise SidestepError(f"{source}: {problems}") from None

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def changed(self, **changes: object) -> Self:
        """A checked copy with some fields replaced."""
        return self.from_data(
            {name: getattr(self, name) for name in type(self).model_fields} | changes,
            f"The changed {type(self).__name__.lower()}",
        )

    @classmethod
    def _describe(cls, error: ErrorDetails) -> str:
        place = "".join(f" #{key + 1}" if isinstance(key, int) else f" {key}" for key in error["loc"]).strip()
        if error["type"] == "extra_forbidden":
            return f"'{place}' is not a known key. {choices(error['loc'][-1], sorted(set(cls._keys())))}"
        if error["type"] == "missing":
            return f"'{place}' is missing; add it."
        if error["type"] == "value_error":
            problem = error["msg"].removeprefix("Value error, ")
        else:
            problem = f"{error['msg'].replace('Tuple', 'List')} (found {reprlib.repr(error['input'])})."
        return f"'{place}': {problem}" if place else problem

    @classmethod
    def _keys(cls) -> Iterator[str]:
        schema = cls.model_json_schema()
        for part in (schema, *schema.get("$defs", {}).values()):
            yield from part.get("properties", ())


def _follows_from_another(error: ErrorDetails, failure: ValidationError) -> bool:
    """Pydantic drops a bad item, and then also calls its list too short."""
    return error["type"] == "too_short" and failure.error_count() > 1


def check_format(found: int, newest: int = 1) -> int:
    if not 1 <= found <= newest:
        raise SidestepError(f"It has format {found}, and this Sidestep reads up to {newest}. Upgrade Sidestep.")
    return found


Format = Annotated[int, AfterValidator(check_format)]
