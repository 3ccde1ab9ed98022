"""Dates as people and programs write them."""

import datetime
import functools
import re
import unicodedata

from clir.errors import ClirError

_NO_DAY = re.compile(
    r"[-?]*|n/?a|nat|nan|null|none|unknown|tbd|不明|未定|なし|0|0000-00-00.*|\d{4}([-/.年]\d\d?月?|年)?", re.I
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_ERA = re.compile(r"(令和|平成|昭和|[RHS]) ?(\d\d?|元)[年./](\d\d?)[月./](\d\d?)")
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")


@functools.lru_cache(maxsize=4096)
def iso_date(written: str, order: str | None = None) -> str | None:
    """yyyy-mm-dd, or None for what names no day, such as "n/a" or a bare year. The day is the writer's own."""
    text = unicodedata.normalize("NFKC", written[:100]).strip()
    if _NO_DAY.fullmatch(text):
        return None
    try:
        readings = _readings(text, order)
    except (ValueError, OverflowError):
        readings = set()
    if not readings:
        raise ClirError(f"{text!r} is not a date: write it as 2024-03-25, or pass --date-column '' to keep it as text")
    if len(readings) > 1:
        choices = " or ".join(sorted(map(str, readings)))
        raise ClirError(f"the date {text!r} could be {choices}: pass --date-order, or write the year first")
    date = readings.pop()
    return date.isoformat() if date else None


def _readings(text: str, order: str | None) -> set[datetime.date | None]:
    if match := _YEAR_FIRST.match(text):
        return {datetime.date(*map(int, match.groups()))}
    if match := _ERA.match(text):
        era, year, month, day = match.groups()
        return {datetime.date(_YEAR_BEFORE_ERA[era] + int(year.replace("元", "1")), int(month), int(day))}
    if match := _YEAR_LAST.match(text):
        first, separator, second, last = match.groups()
        possible = ["dmy", "mdy", "ymd"] if len(last) == 2 else ["dmy"] if separator == "." else ["dmy", "mdy"]
        orders = [order] if order else possible
        return {date for each in orders if (date := _ordered(f"{first} {second} {last}", each))}
    if _SERIAL.fullmatch(text):  # a spreadsheet's count of days
        return {datetime.date(1899, 12, 30) + datetime.timedelta(int(text[:5]))}
    if match := _UNIX_TIME.fullmatch(text):
        return {datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date()}

    from dateutil.parser import parse

    # dateutil fills in whatever is missing, so a whole date is one that two different defaults agree on.
    one, other = (parse(text, default=datetime.datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3))
    return {one if one == other else None}


def _ordered(numbers: str, order: str) -> datetime.date | None:
    year = "%Y" if len(numbers.split()[order.index("y")]) == 4 else "%y"
    try:
        return datetime.datetime.strptime(numbers, " ".join(year if c == "y" else f"%{c}" for c in order)).date()
    except ValueError:
        return None
