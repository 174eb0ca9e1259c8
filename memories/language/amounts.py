"""How much, how often and on which days: the parts of a fact that change while its subject stays."""

import re

from memories.language import lexicon
from memories.language.memo import memoised
from memories.language.words import NUMBER_WORDS, term_set

_NUMBER = (
    rf"(?:\d+(?:\.\d+)?|(?:twenty|thirty)[ -](?:one|two|three|four|five|six|seven|eight|nine)|{'|'.join(NUMBER_WORDS)})"
)
_UNITS = {
    "hours": "hours?|hrs?|h",
    "minutes": "minutes?|mins?",
    "dose": "mg|mcg|ml|milligrams?|units",
    "percent": "%|percent|per cent",
    "nights": "nights?(?= an? | per | of )",
    "days": "(?:days?|mornings?|afternoons?)(?= an? | per )",
    "point": "point|pt",
    "centile": "(?:st|nd|rd|th) (?:per)?centile",
    "words": "words",
    "foods": "(?:safe )?foods",
}
AMOUNT = re.compile(
    rf"(?<![\w:.])(?P<number>{_NUMBER}|an(?= hour))[ -]?"
    rf"(?:{'|'.join(f'(?P<{name}>{unit})' for name, unit in _UNITS.items())})(?!\w)"
    r"(?: (?:an?|per|each|every) (?:day|week|month))?",
    re.I,
)
_GRADE = re.compile(
    r"\b(?P<scale>band|level|stage|tier|age of|age is)(?: about| now)? (?P<grade>\d+|[a-h]\b)|\b(?P<rate>low|middle"
    r"|high)(?:er|est)? rate",
    re.I,
)
DAYS_IN = {
    "day": 1, "night": 1, "morning": 1, "week": 7, "fortnight": 14, "month": 28, "half term": 42, "term": 120,
    "year": 365,
}  # fmt: skip
_PERIOD = "|".join(DAYS_IN).replace(" ", "[ -]")
FREQUENCY = re.compile(
    rf"\b(?:(?P<times>once|twice|{_NUMBER})(?: ?(?:times|x|sessions?|sachets?|tablets?|visits?|lessons?))? (?:(?:an?"
    rf"|per|each|every) )(?P<per>{_PERIOD})"
    rf"|(?:(?P<repeats>once|twice|{_NUMBER} times)[ -])?(?P<adverb>half[ -]termly|daily|nightly|weekly|fortnightly"
    r"|monthly|termly|yearly|annually)"
    rf"|(?:every|each) (?P<gap>other |{_NUMBER} )?(?P<every>{_PERIOD}|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?)\b",
    re.I,
)
_WEEKDAY = re.compile(r"(?<!as of )(?<!from )(?<!since )(?<!last )\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b", re.I)
_ALL_OR_PART = re.compile(r"\b(?:full[ -]time|all day|(?P<part>(?:morning|afternoon)s only))\b", re.I)
_CHANGED_TO = re.compile(
    r"\bfrom [\d.]+ ?(hours|hrs|mg|minutes|days)(?: a \w+)? (?:up |down )?to ([\d.]+)(?![\d.]| ?[hmd])", re.I
)
# "Concerta has gone up to 36": the unit goes without saying.
_NO_UNIT = re.compile(
    r"\b(?:(?:up|down|increased|reduced|upped|raised|lowered|doubled|halved|cut) to|now|XL) (\d+(?:\.\d+)?)"
    r"(?=\s*$|,| (?:in|on|from|as|since|now|and|instead)\b)"
)
_OLD_AMOUNT = re.compile(
    r"\bfrom (?:\S+ ){1,5}?(?=to\b)|,? \(?\b(?:instead of|rather than|(?:up|down) from|not|was|of (?:the|his|her"
    r"|their)) (?=\d|once|twice|\w+ly\b).*",
    re.I,
)


@memoised
def split_amounts(fact: str) -> tuple[dict[str, frozenset[str]], str]:
    """The amounts in a fact by kind, and the rest of its text. In "from 15 to 25 hours" the amount is 25."""
    amounts: dict[str, frozenset[str]] = {}

    def take(kind: str, value: str) -> str:
        amounts[kind] = amounts.get(kind, frozenset()) | {value}
        return " "

    fact = _CHANGED_TO.sub(r"to \2 \1", fact)
    has_old_amount = _OLD_AMOUNT.search(fact) and (AMOUNT.search(fact) or FREQUENCY.search(fact))
    rest = _OLD_AMOUNT.sub(" ", fact) if has_old_amount else fact
    rest = re.sub(r"\b1[:-]1\b", "one-to-one support", rest)  # or "1:1 a week" would be once a week
    if re.search(r"\b(?:support|TA|LSA|assistant)\b", rest):
        rest = _ALL_OR_PART.sub(lambda found: take("hours", "part" if found["part"] else "all"), rest)
    for day in _WEEKDAY.findall(rest):
        take("weekday", day.lower())
    rest = AMOUNT.sub(lambda found: take(str(found.lastgroup), f"{_count(found['number']):g}"), rest)
    if (bare := _NO_UNIT.search(rest)) and (unit := _unspoken_unit(rest)):
        rest = rest[: bare.start(1)] + take(unit, f"{float(bare[1]):g}") + rest[bare.end(1) :]
    rest = FREQUENCY.sub(lambda found: take("frequency", f"{_days_apart(found):.3g}"), rest)
    rest = _GRADE.sub(
        lambda found: take("grade", (found["grade"] or found["rate"]).lower()) + (found["scale"] or ""), rest
    )
    return amounts, _WEEKDAY.sub(" ", rest)


def _unspoken_unit(text: str) -> str:
    said = term_set(text)
    return "dose" if said & lexicon.MEDICINES.keys() else "hours" if said & {"one_to_one", "hour"} else ""


def _count(text: str | None) -> float:
    said = (text or "once").lower().removesuffix(" times").strip()
    if said[0].isdigit():
        return float(said)
    return {"once": 1, "an": 1, "twice": 2, "other": 2}.get(said) or sum(
        int(NUMBER_WORDS.get(word, 0)) for word in re.split("[ -]", said)
    )


def _days_apart(found: re.Match[str]) -> float:
    period = (found["per"] or found["adverb"] or found["every"]).lower().replace("-", " ")
    period = {"daily": "day", "annually": "year"}.get(period, period.removesuffix("ly"))
    days = DAYS_IN.get(period, DAYS_IN["week"])  # "every Monday"
    return days * _count(found["gap"]) / (_count(found["times"] or found["repeats"]) or 1)
