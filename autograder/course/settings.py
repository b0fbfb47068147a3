"""The `c.Autograder` settings of nbgrader_config.py."""

from collections.abc import Mapping
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from autograder.errors import UserError

Positive = Annotated[float, msgspec.Meta(gt=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What student code may use. Times are for one exercise, all its checks together."""

    cpu_seconds: Positive = 20
    wall_seconds: Positive = 30
    memory_mb: Positive = 1024
    output_mb: Positive = 16
    file_mb: Positive = 64
    processes: Annotated[int, msgspec.Meta(ge=1)] = 32


class Settings(Limits, frozen=True):
    language: Literal["en", "fr"] = "en"
    timezone: str = "UTC"
    late_grace_minutes: Annotated[float, msgspec.Meta(ge=0)] = 0
    late_share_per_day: Share = 0.0
    late_share_cap: Share = 1.0
    allow_unconfined: bool = False
    # The final mark. Both dictionaries go by assignment.
    weights: dict[str, Annotated[float, msgspec.Meta(ge=0, le=1e9)]] = {}
    excused: dict[str, list[str]] = {}
    drop_lowest: Annotated[int, msgspec.Meta(ge=0)] = 0
    missing_work: Share | Literal["excused", "open"] = 0.0
    final_out_of: Annotated[float, msgspec.Meta(gt=0, le=1e4)] = 100

    @property
    def limits(self) -> Limits:
        return Limits(*(getattr(self, name) for name in Limits.__struct_fields__))


def read_settings(values: Mapping[str, object]) -> Settings:
    try:
        settings = msgspec.convert(dict(values), Settings)
        ZoneInfo(settings.timezone)
    except msgspec.ValidationError as error:
        raise UserError(
            f"A c.Autograder setting in nbgrader_config.py is wrong: {error}. "
            f"The settings are {', '.join(Settings.__struct_fields__)}."
        ) from None
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise UserError(
            f"c.Autograder.timezone = {values['timezone']!r} in nbgrader_config.py is not a time "
            'zone. Use a name such as "Europe/Paris".'
        ) from None
    return settings
