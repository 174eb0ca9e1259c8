"""A fact taken apart: what it is about, the values it gives, and how it stands."""

import re
from dataclasses import dataclass
from datetime import date

from memories.language import cues, dates, lexicon, subjects
from memories.language.amounts import split_amounts
from memories.language.memo import memoised
from memories.language.words import plain, term_set, terms
from memories.vocabulary import Category

FEELINGS = frozenset({"like", "dislike", "calm"})
# Terms that say how a thing stands or has changed, and not what it is.
STANDING = term_set(
    """no not never longer anymore previously former formerly parent parents increased reduced raised upped lowered
    changed switched down back only dose able refuses says specifies provides states includes approved granted agreed
    week resumed restarted reinstated recently anyone anything longer about around approximately actually practice"""
)
# These are ordinary words too ("pulls hair", "takes turns"), so they are set aside only in a fact that uses a cue.
_WHEN_ENDED = term_set("threshold criteria interest plays suspected thought involved completely family away")
_WHEN_PENDING = term_set(
    """suspected possible possibly probable likely query traits signs features might may maybe thinks thought reckons
    wonders believes family awaiting waiting list pathway referred referral pending way underway progress requested
    applied application asked hoping recommended suggested advised proposed benefit should considered due planned
    offered promised booked scheduled place rejected declined turned denied wants"""
)
CUE_TERMS = (
    _WHEN_ENDED
    | _WHEN_PENDING
    | term_set("stopped ended ceased finished discharged withdrawn removed cancelled ruled retired left off over away")
)
# Too common to show that two facts are about one thing.
LOOSE = term_set("school home class classroom time day night people other children therapy lesson group club own")

_SWAPPED = r"(?:switched|changed|swapped|replaced)"
_DISPLACED = re.compile(
    rf"\b(?:instead of|rather than|in place of|replacing|replaces|(?:{_SWAPPED}|moved)(?: \w+)? from) (.+?)(?= to\b|$)"
    rf"|^(.+?) (?:was|has been|is) {_SWAPPED} (?:by|with|to|for)(?= +\w)"
    rf"|\b{_SWAPPED} (?!by|with|to|for)(.{{1,40}}?) (?:for|with)\b|\breplaced (?!by|with)(.+)",
    re.I,
)
_PLAN_CHANGED = re.compile(
    r"\b(?:council|la|ea|panel|amended)\b.{0,20}\b(?:cut|upped|increased|reduced|raised)\b", re.I
)


@dataclass(frozen=True)
class Reading:
    category: Category
    topic: frozenset[str]  # its terms, without amounts, dates, feelings and words of standing
    core: frozenset[str]  # the part of the topic in the main clause
    head: str  # the first of those
    values: subjects.Values
    amounts: dict[str, frozenset[str]]
    period: tuple[date, date] | None
    person: frozenset[str]
    feeling: str  # one of FEELINGS, or empty
    displaced: frozenset[str]  # what it says has been given up for this
    pending: bool
    ended: bool
    limit: str  # how far an ending goes, if not all the way: "for the summer", "at home"
    bygone: bool
    negated: bool
    refused: bool
    on_paper: bool
    ahead: bool  # it looks forward to a date
    off_roll: bool  # it says that the child was taken out of school
    changed: bool  # it says "now", "again" or the like

    @property
    def holds(self) -> bool:
        """It says that something is so, now."""
        return not (self.pending or self.ended or self.bygone or self.refused)

    @property
    def gist(self) -> frozenset[str]:
        return self.core - LOOSE or self.core

    @property
    def conditions(self) -> frozenset[str]:
        return self.core.intersection(lexicon.CONDITIONS)

    @property
    def treatments(self) -> frozenset[str]:
        return frozenset(term for term in self.core if term in lexicon.THERAPIES or term in lexicon.MEDICINES)


@memoised
def read(fact: str, category: Category, *, pending: bool = False, ended: bool = False, quote: str = "") -> Reading:
    """`pending`, `ended` and `quote` add what is known about the fact beyond its wording."""
    fact, quote = plain(fact).rstrip(". "), plain(quote)
    ended = ended or (not pending and cues.is_ended(fact, category))
    amounts, rest = split_amounts(dates.without_dates(fact))
    displaced = _DISPLACED.search(rest) or _DISPLACED.search(quote)
    rest = _DISPLACED.sub(" ", rest)
    claim = cues.main_clause(rest)
    refused, bygone = bool(cues.REFUSED.search(claim)), bool(cues.BYGONE.search(claim))
    ignored = STANDING | FEELINGS | (_WHEN_ENDED if ended else _WHEN_PENDING if pending or refused else frozenset())
    claimed = terms(cues.ENDED.sub(" ", claim) if ended else claim)
    core = [term for term in claimed if term not in ignored]
    period = next(dates.periods(fact), None)
    hours_in_plan = "hours" in amounts and (category is Category.EHCP or _PLAN_CHANGED.search(f"{fact} {quote}"))
    return Reading(
        category=category,
        topic=frozenset(core).union(terms(rest[len(claim) :])) - ignored,
        core=frozenset(core),
        head=next((term for term in core if term not in LOOSE), ""),
        values=subjects.values(fact, category),
        amounts=amounts,
        period=period,
        person=subjects.person(claim) if category is Category.PROFESSIONAL else frozenset(),
        feeling=next((feeling for feeling in ("dislike", "calm", "like") if feeling in claimed), ""),
        displaced=term_set(displaced[displaced.lastindex or 0]) - ignored - LOOSE if displaced else frozenset(),
        pending=pending and not ended,
        ended=ended,
        limit=limit[0] if ended and (limit := cues.IN_PART.search(fact)) else "",
        bygone=bygone,
        negated=not ended and _is_negated(claim),
        refused=refused,
        on_paper=bool(cues.ON_PAPER.search(fact) or hours_in_plan) and not cues.IN_PRACTICE.search(fact),
        ahead=bool(period) and dates.tense(fact) == dates.FUTURE,
        off_roll=bool(cues.OFF_ROLL.search(claim)),
        changed=bool(cues.CHANGE.search(f"{fact} {quote}")),
    )


def _is_negated(claim: str) -> bool:
    """Terms are looked at, not words, as "cannot stand" is a dislike. "Is funny and never gives up" affirms."""
    first = claim.partition(" and ")[0]
    return bool(
        term_set(first) & {"not", "no", "never"} or re.search(r"\b(?:[Rr]efus(?:es|ing)|(?:[Mm]ust|to) avoid)\b", first)
    )
