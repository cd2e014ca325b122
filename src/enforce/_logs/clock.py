"""The time that a line gives, and how two such times compare."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from enforce._logs.patterns import PATTERNS

DAY = 86_400

_LEAP_YEAR = 2000  # for a line that gives none
_FORMS = [re.compile(form, re.ASCII) for form in PATTERNS.alternatives("time")]
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_REACH = 200
_ZONE_STEP = 1800
_WIDEST_ZONE_GAP = 26 * 3600
_NEAR = 120


class Moment(NamedTuple):
    seconds: float  # since the epoch, as if in UTC where no zone is given
    has_year: bool = True
    has_zone: bool = True

    def seconds_after(self, other: "Moment", *, same_clock: bool) -> float:
        gap = self.seconds - other.seconds
        if not (self.has_year and other.has_year):
            gap = (self._into_the_year() - other._into_the_year() + 183 * DAY) % (366 * DAY)
            gap -= 183 * DAY
        if same_clock or (self.has_zone and other.has_zone) or abs(gap) > _WIDEST_ZONE_GAP:
            return gap
        # Failures a whole number of half hours apart are one moment, told in two zones.
        beyond_zones = gap - round(gap / _ZONE_STEP) * _ZONE_STEP
        return beyond_zones if abs(beyond_zones) < _NEAR else gap

    def _into_the_year(self) -> float:
        return datetime.fromtimestamp(self.seconds, UTC).replace(year=_LEAP_YEAR).timestamp()


def from_epoch(value: object) -> Moment | None:
    """A count of seconds, or of thousandths, millionths or billionths of one."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 20:
        value = int(value)
    if isinstance(value, int | float):
        for unit in (1, 10**3, 10**6, 10**9):
            if 10**9 * unit <= value < 10**10 * unit:
                return Moment(value / unit)
    return None


def moment_in(line: str) -> Moment | None:
    return _moment_in(line[:_REACH])


@lru_cache(maxsize=1024)
def _moment_in(line: str) -> Moment | None:
    found = next(filter(None, (form.search(line) for form in _FORMS)), None)
    if found is None:
        return None
    year, month, day = found.groupdict().get("year"), found["month"], found["day"]
    clock = found["clock"].replace(" ", "").replace("UTC", "Z") + ("" if found["zone"] else "Z")
    try:
        # Not by strptime, whose names for the months follow the locale.
        number = _MONTHS.index(month) + 1 if month.isalpha() else int(month)
        seconds = datetime.fromisoformat(
            f"{year or _LEAP_YEAR}-{number:02}-{day:0>2}T{clock}"
        ).timestamp()
    except ValueError:
        return None
    return Moment(seconds, has_year=bool(year), has_zone=bool(found["zone"]))
