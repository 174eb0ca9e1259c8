"""Dates in facts: made absolute when a fact is learned, and read back for staleness and the timeline."""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from dateutil import parser
from dateutil.easter import easter
from dateutil.relativedelta import relativedelta, weekday

from memories.language.memo import memoised
from memories.language.words import NUMBER_WORDS, any_of

UK = ZoneInfo("Europe/London")
PAST, UNKNOWN, FUTURE = -1, 0, 1

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}  # the month in which each starts
_SEASON = f"(?:{'|'.join(_SEASONS)}|christmas|xmas|easter)"
_COUNTS = {"a": 1, "an": 1, "a couple of": 2, "a few": 3} | {word: int(n) for word, n in NUMBER_WORDS.items()}
_SPAN = rf"(?P<count>\d{{1,2}}|{'|'.join(_COUNTS)}) (?P<unit>day|week|fortnight|month|year|yr|wk)s?"
_YEAR = r"(?:19|20)\d\d"
_NO_YEAR = rf"\b(?!,? (?:of )?{_YEAR}|'s| (?:half|term|holiday))"
_STEP = {"last": PAST, "this": UNKNOWN, "next": FUTURE}

_FUTURE_WORDS = any_of(
    """will, won't, due, booked, planned, planning, scheduled, starts, starting, begins, moves, moving, leaves, leaving,
    ends, going to, is to, are to, expected, upcoming, coming, until, till, deadline, has a place, offered a place,
    (?:shoved|pushed|put|moved) (?:\\w+ ){0,3}back to, meets, are doing, could, might, takes over, retires,
    (?:moved|postponed|put back|rescheduled|adjourned) (?:to|until)(?= \\d| [a-z]+$),
    re(?:booked|scheduled|arranged) (?:\\w+ ){0,3}(?:for|to),
    (?:review|meeting|appointment|hearing)(?:'s| has) (?:been )?(?:changed|moved|brought forward) to,
    listed for, set for, agreed for, must be \\w+ by,
    (?:is|are)(?: now| not)? (?:on|in|next|this)(?! year \\d)"""
)
_PAST_WORDS = any_of(
    r"was, were, had, did, since, went, came, got, left, began, took, ran, fell, broke, sent, held, met, saw, won, "
    r"lost, "
    r"spent, said, told, born, has been, no longer, (?!need|feed|bed)\w{2}\w+ed"
)
_APPOINTMENT = any_of("appointment, assessment, review, hearing, tribunal, meeting, operation, surgery, awaiting")


def local_day(moment: datetime) -> date:
    return moment.astimezone(UK).date() if moment.tzinfo else moment.date()


@memoised
def tense(text: str) -> int:
    """Whether the text looks back or ahead. Of two signs, the later is nearer to the date that follows."""
    ahead = max((found.end() for found in _FUTURE_WORDS.finditer(text)), default=0)
    back = max((found.end() for found in _PAST_WORDS.finditer(text)), default=0)
    if re.search(r"\b(?:was|were) (?:due|booked|planned|scheduled)\b|(?:^\w+ed|\bwas|\bhad) .*\buntil\b", text, re.I):
        return PAST
    if ahead and (ahead >= back or re.search(r"\b(?:will|to) be\b|^Will\b", text)):
        return FUTURE
    return PAST if back else FUTURE if _APPOINTMENT.search(text) else UNKNOWN


@dataclass(frozen=True)
class _Mention:
    """A date as someone said it, with what is needed to place it."""

    parts: dict[str, str]
    today: date
    tense: int

    @property
    def direction(self) -> int:
        return _STEP.get(self.parts.get("step", "")) or self.tense

    def choose(self, in_year: Callable[[int], date], same: Callable[[date], bool] = lambda day: False) -> date:
        """The occurrence of a yearly date that was meant. `same` tells whether today falls within one."""
        options = [in_year(self.today.year + offset) for offset in (-1, 0, 1)]
        if _STEP.get(self.parts.get("step", "")):
            options = [day for day in options if not same(day) and day != self.today]
        elif now := [day for day in options if same(day)]:
            return now[0]
        fitting = [day for day in options if (day - self.today).days * self.direction >= 0]
        return min(fitting or options, key=lambda day: abs(day - self.today))


def _on(day: date) -> str:
    return f"on {day.day} {calendar.month_name[day.month]} {day.year}"


def _in(day: date) -> str:
    return f"in {calendar.month_name[day.month]} {day.year}"


def _parse(text: str, year: int = 2000) -> date:
    return parser.parse(text, dayfirst=not re.match(_YEAR, text), default=datetime(year, 1, 1, tzinfo=UK)).date()


def _shifted(today: date, count: int, unit: str) -> str:
    if unit == "day":
        return _on(today + relativedelta(days=count))
    if unit in ("year", "yr"):
        return f"in {today.year + count}"
    weeks = count * (2 if unit == "fortnight" else 1)
    return _in(today + (relativedelta(months=count) if unit == "month" else relativedelta(weeks=weeks)))


def _named_day(said: _Mention) -> str:
    name = said.parts["name"]
    days = -1 if "yesterday" in name or "last" in name else 1 if "tomorrow" in name else 0
    return _shifted(said.today, days * (2 if "day " in name[:8] else 1), "day")


def _counted(said: _Mention) -> str | None:
    if not said.parts["ago"] and said.tense != FUTURE and not said.parts["time"]:
        return None  # "five schools in seven years"
    count = _COUNTS.get(said.parts["count"]) or int(NUMBER_WORDS.get(said.parts["count"], said.parts["count"]))
    return _shifted(said.today, -count if said.parts["ago"] else count, said.parts["unit"])


def _stepped(said: _Mention) -> str:
    step, unit = _STEP[said.parts["step"]], said.parts["unit"]
    if unit != "term":
        return _shifted(said.today, step, unit)
    year, term = divmod(said.today.year * 3 + (said.today.month > 3) + (said.today.month > 8) + step, 3)
    return f"in {('spring', 'summer', 'autumn')[term]} {year}"


def _weekday(said: _Mention) -> str | None:
    if not said.direction:
        return None  # "has swimming on Monday" is a habit
    start = said.today + relativedelta(days=said.direction)
    return _on(start + relativedelta(weekday=weekday(_WEEKDAYS.index(said.parts["name"]), said.direction)))


def _numeric(said: _Mention) -> str:
    return _on(_parse(said.parts["date"]))


def _day_and_month(said: _Mention) -> str:
    day = _parse(said.parts["date"])
    if said.parts.get("year_step"):
        return _on(day + relativedelta(year=said.today.year + _STEP[said.parts["year_step"]]))
    return _on(said.choose(lambda year: day + relativedelta(year=year)))


def _day_alone(said: _Mention) -> str | None:
    if not said.tense:
        return None
    day = said.today + relativedelta(day=int(said.parts["day"]))
    wrong_side = (day - said.today).days * said.tense < 0
    return _on(said.today + relativedelta(months=said.tense * wrong_side, day=int(said.parts["day"])))


def _month(said: _Mention) -> str | None:
    month = _parse(said.parts["name"]).month
    if said.parts["year_step"]:
        return _in(date(said.today.year + _STEP[said.parts["year_step"]], month, 1))
    if not (said.parts["step"] or (said.parts["lead"] and (said.tense or said.parts["lead"] == "from"))):
        return None
    return _in(
        said.choose(lambda year: date(year, month, 15), lambda day: day.timetuple()[:2] == said.today.timetuple()[:2])
    )


def _season(said: _Mention) -> str | None:
    if not (said.parts["step"] or (said.parts["lead"] not in ("", "of") and said.tense)):
        return None
    name = said.parts["name"].replace("xmas", "christmas")
    day = said.choose(lambda year: _period(name, year)[0], lambda day: day <= said.today <= _period(name, day.year)[1])
    return f"in {name} {day.year}" if name in _SEASONS else f"at {name.title()} {day.year}"


def _period(name: str, year: int) -> tuple[date, date]:
    if name in _SEASONS:
        first = date(year, _SEASONS[name], 1)
        return first, first + relativedelta(months=3, days=-1)
    day = easter(year) if name == "easter" else date(year, 12, 25)
    return day, day


_LEAD = r"(?:\b(?P<lead>on|in|at|since|from|until|till|by|for|of|to|before|after|during|over|dated|early|late|mid) )?"
_ORDINAL = r"(?:the )?(?<!year )(?<!yr )\d\d?(?:st|nd|rd|th)?"
_YEAR_STEP = r"(?: (?:of )?(?P<year_step>last|this|next) year)?"
_OPENS_WITH_A_YEAR = re.compile(r"(last|next) year\b")
_RULES: list[tuple[re.Pattern[str], Callable[[_Mention], str | None]]] = [
    (re.compile(_LEAD + pattern, re.I), rule)
    for pattern, rule in (
        (rf"(?<![\w/.])(?P<date>\d\d?([/.-])\d\d?\3(?:{_YEAR}|\d\d)|{_YEAR}-\d\d-\d\d)(?![\w/]|\.\d)", _numeric),
        (
            r"(?:(?<=\bon )|(?<=dated )|(?<=since )|(?<=until )|(?<=booked for )|(?<=listed for ))"
            r"(?P<date>\d\d?/\d\d?)(?![\w/]| (?:of|a|days?|hours?|tab))",
            _day_and_month,
        ),
        (
            rf"\b(?:{WEEKDAY},? )?(?:the )?(?P<date>{_ORDINAL} (?:of )?{MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?)"
            rf"{_NO_YEAR}(?![:.]\d| (?:times|days|weeks|hours|need|be|have)){_YEAR_STEP}",
            _day_and_month,
        ),
        (
            rf"\b(?:{WEEKDAY} )?(?<=on )the (?P<day>[12]?\d|3[01])(?:st|nd|rd|th)(?=$|[,.;]| (?:and|at|for|with)\b)",
            _day_alone,
        ),
        (
            r"\b(?P<name>(?:the )?day (?:before yesterday|after tomorrow)|(?:yesterday|tomorrow)(?: morning"
            r"| afternoon)?"
            r"|today|tonight|last night|this (?:morning|afternoon|evening))\b(?!')",
            _named_day,
        ),
        (
            rf"\b(?:about |around |nearly |almost )?(?:(?<=in )|(?=[\w ]{{5,20}} ago\b))(?<!and ){_SPAN}"
            r"(?:(?P<ago> ago)|(?P<time>'? time))?\b",
            _counted,
        ),
        (
            rf"\b(?:(?P<step>last|this|next) )?(?<!\d )(?P<name>{MONTH}){_NO_YEAR}(?! \d| "
            rf"(?-i:[A-Z][a-z])){_YEAR_STEP}",
            _month,
        ),
        (rf"\b(?:(?P<step>last|this|next) |the )?(?P<name>{_SEASON}){_NO_YEAR}(?! (?:play|fair|club|school))", _season),
        (
            r"\b(?<!the )(?<!his )(?<!her )(?<!their )(?P<step>last|this|next) (?P<unit>week|month|year|term)\b(?!')",
            _stepped,
        ),
        (
            rf"\b(?:(?P<step>last|this|next) |(?<=on )|(?<=since )|(?<=from )|(?<=until ))(?P<name>{WEEKDAY})\b"
            r"(?!'| (?:and|to|mornings|afternoons|evenings|\d))",
            _weekday,
        ),
    )
]


def absolute(fact: str, said_at: datetime, quote: str = "") -> str:
    """Reword each date so that it means the same a year later. What cannot be placed is left as it was said."""
    for pattern, rule in _RULES if _has_a_date_to_place(fact) else ():
        for found in reversed(list(pattern.finditer(fact))):
            parts = {name: (text or "").lower() for name, text in found.groupdict().items()}
            when = tense(fact[: found.end()]) or tense(fact) or tense(quote)
            year = _OPENS_WITH_A_YEAR.match(quote.lower())
            if year and _STEP[year[1]] == when and parts.get("year_step") == "" and not parts.get("step"):
                parts["year_step"] = year[1]
            try:
                written = rule(_Mention(parts, local_day(said_at), when))
            except (ValueError, OverflowError):
                continue  # 31/2/26 is no date
            if written:
                preposition, rest = written.split(" ", 1)
                if parts["lead"] not in ("", "on", "in", "at", "over"):
                    preposition = parts["lead"]
                elif parts["lead"] == "in" and preposition == "on" and not re.match(f"in {MONTH}", found[0], re.I):
                    preposition = "in on"  # "had grommets put in last Tuesday"
                written = f"{preposition if found.start() else preposition.title()} {rest}"
                written = written.partition(" ")[2] if fact[: found.start()].endswith(": ") else written
                fact = fact[: found.start()] + written + fact[found.end() :]
    return fact


@memoised
def _has_a_date_to_place(fact: str) -> bool:
    return any(pattern.search(fact) for pattern, _ in _RULES)


WRITTEN = re.compile(
    rf"\b(?:(?P<day>\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH},? {_YEAR}|{MONTH} \d\d?(?:st|nd|rd|th)?,? {_YEAR})"
    rf"|(?P<month>{MONTH} {_YEAR})|(?P<season>{_SEASON})(?: term)?(?: of)? (?P<of>{_YEAR})"
    rf"|(?P<numeric>\d\d?/\d\d?/(?:{_YEAR}|\d\d))|(?<![£$\d,])(?P<year>{_YEAR})(?! ?(?:mg|ml|hours|words|calories)))\b",
    re.I,
)


@memoised
def _written_dates(fact: str) -> list[re.Match[str]]:
    return list(WRITTEN.finditer(fact)) if re.search(r"\d\d", fact) else []  # each has a year


def periods(fact: str) -> Iterator[tuple[date, date]]:
    """The first and last day of each absolute date in a fact."""
    for found in _written_dates(fact):
        if found["season"]:
            yield _period(found["season"].lower(), int(found["of"]))
            continue
        try:
            first = _parse(found[0])
        except ValueError:
            continue
        length = relativedelta(years=bool(found["year"]), months=bool(found["month"]))
        yield first, first + length - relativedelta(days=bool(length))


def without_dates(fact: str) -> str:
    return WRITTEN.sub(" ", fact) if _written_dates(fact) else fact


def planned_date(fact: str, said_at: datetime) -> date | None:
    """The last day of a date that still lay ahead when the fact was said."""
    today = local_day(said_at)
    # "In March 2026", said that month, may be either side of today: the wording decides.
    ahead = [
        last
        for first, last in periods(absolute(fact, said_at))
        if first > today or (last >= today and tense(fact) == FUTURE)
    ]
    return max(ahead, default=None)


def starts_later(fact: str, said_at: datetime) -> bool:
    """Whether what the fact tells of had not yet begun when it was said."""
    first = event_date(absolute(fact, said_at))
    return bool(first and first > local_day(said_at)) and not re.search(r"\b(?:until|till|since)\b", fact, re.I)


def event_date(fact: str) -> date | None:
    """When it happened: the first day of the first date in the fact."""
    return next((first for first, _ in periods(fact)), None)
