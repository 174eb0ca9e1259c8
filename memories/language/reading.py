"""A fact taken apart: what it is about, the values it gives, and how it stands."""

import re
from dataclasses import dataclass
from datetime import date

from memories.language import cues, dates, lexicon, subjects
from memories.language.amounts import split_amounts
from memories.language.words import plain, term_set
from memories.vocabulary import Category

FEELINGS = frozenset({"like", "dislike", "calm"})
# Terms that say how a thing stands or has changed, and not what it is.
STANDING = term_set(
    """no not never longer anymore stopped ended ceased finished discharged withdrawn withdrew removed cancelled
    discontinued ruled resolved retired resigned left quit dropped gave grown grew outgrown outgrew off come came weaned
    lost interest over cut scrapped axed pulled away lifted previously previous former formerly negative meet threshold
    criteria found evidence free suspected suspects possible possibly probable likely query traits signs features might
    may maybe thinks thought reckons wonders believes parent parents family awaiting awaited waiting waited wait list
    pathway referred referral pending way underway progress requested request applied application asked hoping
    recommended suggested advised proposed benefit should considered due planned offered promised booked scheduled
    increased reduced raised upped lowered changed moved switched down back only dose able refuses says specifies
    provides states includes approved granted agreed place week resumed restarted reinstated recently anyone anything
    plays refused rejected declined turned denied"""
)
_REPLACED = re.compile(
    r"\b(?:instead of|rather than|in place of|replacing|replaces|(?:has )?replaced(?! (?:by|with))|(?:switched|changed|swapped|moved) from)"
    r" (?P<after>.+?)(?= to\b|$)|^(?P<before>.+?) (?:was|has been|is) (?:replaced|changed|swapped|switched) (?:by|with|to|for)\b",
    re.I,
)


@dataclass(frozen=True)
class Reading:
    category: Category
    topic: frozenset[str]  # its terms, without amounts, dates, feelings and words of standing
    core: frozenset[str]  # the part of the topic in the main clause
    values: subjects.Values
    amounts: dict[str, frozenset[str]]
    period: tuple[date, date] | None
    person: frozenset[str]
    feeling: str  # one of FEELINGS, or empty
    displaced: frozenset[str]  # what it says has been given up for this
    pending: bool
    ended: bool
    bygone: bool
    negated: bool
    refused: bool
    on_paper: bool
    ahead: bool  # it looks forward to a date

    @property
    def holds(self) -> bool:
        """It says that something is so, now."""
        return not (self.pending or self.ended or self.bygone or self.refused)

    @property
    def conditions(self) -> frozenset[str]:
        return self.core.intersection(lexicon.CONDITIONS)

    @property
    def treatments(self) -> frozenset[str]:
        return self.core.intersection(lexicon.THERAPIES) | self.core.intersection(lexicon.MEDICINES)


def read(fact: str, category: Category, *, pending: bool = False, ended: bool = False) -> Reading:
    """`pending` and `ended` add what is known about the fact beyond its wording."""
    fact = plain(fact).rstrip(". ")
    amounts, rest = split_amounts(dates.without_dates(fact))
    replaced = _REPLACED.search(rest)
    if replaced:
        rest = rest[: replaced.start()] + rest[replaced.end() :]
    claim = cues.main_clause(rest)
    said = term_set(rest)
    claimed = said if claim == rest else term_set(claim)
    feeling = min(claimed & FEELINGS, default="", key=("dislike", "calm", "like").index)
    ended = ended or cues.is_ended(fact, category)
    return Reading(
        category=category,
        topic=said - STANDING - FEELINGS,
        core=claimed - STANDING - FEELINGS,
        values=subjects.values(fact, category),
        amounts=amounts,
        period=next(dates.periods(fact), None),
        person=subjects.person(claim) if category is Category.PROFESSIONAL else frozenset(),
        feeling=feeling,
        displaced=term_set(replaced["after"] or replaced["before"]) - STANDING if replaced else frozenset(),
        pending=pending and not ended,
        ended=ended,
        bygone=bool(cues.BYGONE.search(claim)),
        negated=not ended and bool(claimed & {"not", "no", "never"} or re.search(r"\b[Rr]efuses\b", claim)),
        refused=bool(cues.REFUSED.search(claim)),
        on_paper=bool(cues.ON_PAPER.search(fact)),
        ahead=dates.tense(fact) == dates.FUTURE,
    )
