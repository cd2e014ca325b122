"""The time that a line gives, and how two such times compare."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

DAY = 86_400

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d(?:[.,]\d{1,9})?)"
_ZONE = r"(?: ?(?P<zone>Z\b|UTC\b|[-+]\d\d:?\d\d\b))?"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        rf"(?P<year>20\d\d)[-/](?P<month>\d\d)[-/](?P<day>\d\d)[T _]{_CLOCK}{_ZONE}",
        # glog and PyTorch
        rf"\b[IWEF](?P<year>20\d\d)?(?P<month>\d\d?)(?P<day>\d\d) {_CLOCK}",
        # vLLM
        rf"\b(?P<month>\d\d)-(?P<day>\d\d) {_CLOCK}",
        # syslog and dmesg -T
        rf"\b(?P<month>(?i:{'|'.join(_MONTHS)})) {{1,2}}(?P<day>\d\d?) {_CLOCK}"
        r"(?: (?P<year>20\d\d)\b)?",
    )
]
_REACH = 200
_LEAP_YEAR = 2000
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
    for form in _FORMS:
        if match := form.search(line, 0, _REACH):
            return _moment(match.groupdict())
    return None


def _moment(parts: dict[str, str]) -> Moment | None:
    year, zone, month = parts.get("year"), parts.get("zone"), parts["month"].lower()
    number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
    day, hour, minute = int(parts["day"]), int(parts["hour"]), int(parts["minute"])
    try:
        start = datetime(int(year or _LEAP_YEAR), number, day, hour, minute, tzinfo=UTC)
    except ValueError:
        return None
    if zone and zone[0] in "+-":
        start -= timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[-2:]))
    seconds = start.timestamp() + float(parts["second"].replace(",", "."))
    return Moment(seconds, has_year=bool(year), has_zone=bool(zone))
