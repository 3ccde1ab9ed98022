"""Japanese numbers, dates and clauses of laws, written as in English before the rest is glossed."""

import re

_DATE = re.compile(
    r"(?<!\d)(?:(?:(?P<year>\d{3,4})年)?(?P<month>1[0-2]|[1-9])月(?:(?P<day>\d\d?)日)?|(?P<alone>\d{4})年(?![間代]))"
)
_NUMERAL = "〇一二三四五六七八九"
_POWERS = {"千": 1000, "百": 100, "十": 10, "": 1}
_NUMBER = re.compile(
    f"(?<=第)[{_NUMERAL}十百千]{{1,8}}(?=[条項号章節款編巻回])|(?<![数何])[{_NUMERAL}十百千]{{2,8}}(?=[年月日円人個])"
    f"|(?<=[年月])[{_NUMERAL}十](?=[月日])"
)
"""Only where they must be a number: 第一 is "first", 四条 a street and 八百屋 a greengrocer."""
_DIVISION = re.compile(r"第(\d+)([条項号章節])")
_DIVISIONS = {"条": "Article", "項": "Paragraph", "号": "Item", "章": "Chapter", "節": "Section"}
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def english_numbers(text: str) -> str:
    dated = _DATE.sub(_english_date, _NUMBER.sub(_in_figures, text))
    return _DIVISION.sub(lambda found: f" {_DIVISIONS[found[2]]} {found[1]} ", dated)


def _in_figures(number: re.Match[str]) -> str:
    """九十 is 90, and 二〇二七 is 2027."""
    parts = re.findall(r"(?=.)(\d*)(\D?)", number[0].translate(str.maketrans(_NUMERAL, "0123456789")))
    return str(sum(int(digits or 1) * _POWERS[power] for digits, power in parts))


def _english_date(date: re.Match[str]) -> str:
    month = date["month"] and _MONTHS[int(date["month"]) - 1]
    return " ".join(filter(None, (date["day"], month, date["year"] or date["alone"])))
