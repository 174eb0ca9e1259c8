"""Finds the words in a message that end or amend one given fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memories.language import cues, lexicon
from memories.language.amounts import AMOUNT, FREQUENCY
from memories.language.dates import FUTURE, MONTH, WRITTEN, tense
from memories.language.quoting import sentences
from memories.language.reading import CUE_TERMS, FEELINGS, LOOSE, STANDING, Reading
from memories.language.states import PLANS
from memories.language.subjects import YEAR_GROUP
from memories.language.words import CONTRACTED_NOT, any_of, term_set
from memories.vocabulary import Category

MAX_CORRECTION_LENGTH = 300  # in a longer message, a "sorry" is about something else

_STOP = (
    r"(?!(?:since|for|and|but|now|any ?more|at all|because|as|so|in|last|this|after|when|these|until|which|too|it)\b)"
)
_THING = rf"(?P<thing>{_STOP}[\w':-]+(?: {_STOP}[\w':-]+){{0,4}})"
_NOT = rf"(?:not|never|{CONTRACTED_NOT})"
_ENDINGS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"\b(?:no more|no longer|stopped|given up|gave up|(?:gone|went|come|came|weaned|taken \w+|is|'s) (?:\w+ )?off"
        r"|(?:grown|grew) out of|outgrown|(?:is|'s|got|completely|totally) over|dropped|ditched|quit|finished"
        r"(?: with| at)?"
        r"|discharged (?:\w+ )?(?:from|by)|never had|last ever|lost interest in|done with|got rid of|taken away"
        r"|withdrawn|packed in|confiscated"
        rf"|ruled out|(?:swapped|replaced)(?= .* (?:for|with) )|(?:switched|changed) from|pulled \w+ out of) {_THING}",
        rf"\b(?:{_NOT}|no) (?:(?:had|been|done|used?|needs?|needed|given|taken?|ha(?:ve|d)|one of|any"
        rf"|a single) )*{_THING}"
        r" (?:any ?more|since|for (?:\w+ ){1,2}(?:weeks|months)|in (?:weeks|months))\b",
        rf"(?:^|[,;] |\b(?:and|but|as|so|that'?s) ){_THING}(?:'s| has| have| is| are| was| were| got)?"
        r"(?: (?:been|now|all|just|so|completely|totally|finally))* (?:stopped|ended|finished|gone(?! \w+ to| up"
        r"| down| to| on| from| back| through| well| m)"
        r"|left|retired|over|axed|scrapped|withdrawn|ruled out|behind us|discharged (?:him|her|them)"
        r"|signed (?:him|her|them) off|shut|closed(?: down)?"
        r"|(?:moved|gone) (?:away|abroad)|on maternity(?: leave)?|closed (?:the|his|her|their) case|didn'?t work out"
        r"|no longer involved|on hold|paused)"
        r"(?=$|[,;.!]| (?:now|in|at|on|last|this|so|and|but|because|as|since|thank\w*|apparently|completely"
        r"|altogether)\b)",
        rf"\b(?:taken|took) {_THING} off (?:his|her|their) record",
    )
]
_NOT_YET_OR_NOT_SO = any_of(
    rf"""if, unless, might, may, could, would, should, will, won'?t, going to, gonna, wants? to, wish, hop(?:e|ing),
    think(?:ing)? (?:of|about), threaten\w*, talk(?:ing)? (?:of|about), worried, before, until, nearly, almost,
    trying,
    {_NOT} (?:been |really |yet )?(?:stopped|finished|gone|left|ended|over|grown|outgrown|come off),
    holidays?, half term(?<!since half term), for (?:today|the day|the week), run out, ran out of, again, back on,
    restarted"""
)
_A_PERSON_WENT = any_of("left, retired, maternity, away$, abroad")
_BESIDE_THE_POINT = STANDING | CUE_TERMS | FEELINGS | LOOSE | term_set("weekly daily whole little fully well")
_TAKEN_BACK = [
    re.compile(r"\byou(?:'?ve)? (?:have|got|have got|put|wrote) (?P<thing>[\w' ]{2,40}?) down\b.{0,20}\bwrong", re.I),
    re.compile(rf"\b(?:jumped the gun|was wrong|my mistake) (?:saying|to say|when i said) {_THING}", re.I),
]


@dataclass(frozen=True)
class Ending:
    """Words that say that something has stopped."""

    thing: frozenset[str]
    quote: str

    def applies_to(self, fact: str, reading: Reading) -> bool:
        if reading.treatments and not reading.person and _A_PERSON_WENT.search(self.quote):
            return False  # a therapist who leaves is usually replaced
        return reading.holds and not reading.on_paper and _names_it(self.thing, fact, reading)


def endings_in(message: str) -> Iterator[Ending]:
    for sentence in (sentence for sentence in sentences(message) if not sentence.endswith("?")):
        for found in (found for pattern in (*_ENDINGS, *_TAKEN_BACK) for found in pattern.finditer(sentence)):
            if not _NOT_YET_OR_NOT_SO.search(sentence[max(0, found.start() - 40) : found.end() + 25]):
                start = sentence.rfind(" ", 0, found.start() + 1) + 1  # "she's off it" is quoted from "she"
                yield Ending(term_set(found["thing"]), sentence[start : found.end()].strip(",; "))


def _names_it(said: frozenset[str], fact: str, reading: Reading) -> bool:
    extra = said - reading.topic - _BESIDE_THE_POINT
    if reading.person:
        return bool(said & reading.person) and len(extra) <= 1
    if reading.category is Category.SCHOOL:
        return "school" in reading.values and reading.values["school"] <= said and not extra
    if reading.category is Category.DIAGNOSIS:
        return bool(reading.conditions) and reading.conditions <= said and not extra
    if reading.treatments and reading.head in reading.treatments:
        return bool(said & reading.treatments) and not extra
    # A parent who says "PECS" for "Communicates using PECS" has left nothing out.
    brands = term_set(" ".join(re.findall(r"(?<= )[A-Z]\w+", fact)))
    shared = said & reading.gist
    feels_otherwise = reading.feeling and said & FEELINGS and reading.feeling not in said
    enough = bool(shared & brands) or (bool(shared) and 2 * len(shared) >= len(reading.gist))
    return enough and not extra and not feels_otherwise and not reading.negated and "without" not in reading.core


@dataclass(frozen=True)
class Amendment:
    fact: str
    quote: str


_THIS_NOT_THAT = re.compile(
    r"\b(?P<new>[\w'.-]+?)(?:mg| hours)?,? not (?:(?:Mrs?|Ms|Miss|Dr|year) )?(?P<old>[\w'-]+)", re.I
)
_BARE_NUMBER = re.compile(
    r"(?:\bmeant?|^\W*(?:sorry|oops)\W*|\*|\bit'?s|\bsay) ?(?P<new>\d+(?:\.\d+)?)\b(?! ?[a-z/])", re.I
)
_NEWCOMER = re.compile(
    r"(?:\b(?i:it'?s|it is|now|got|have|has|is|by|under)(?: an?)?(?: new one| now)?,? (?=(?:Mrs?|Ms|Miss|Mx|Dr)\b)"
    r"|\bcalled |\b[Ii]t'?s (?=\w+ [A-Z]))"
    r"(?P<name>(?:(?:Mrs?|Ms|Miss|Mx|Dr)\.? )?[A-Z][\w'-]+(?: [A-Z][\w'-]+)?)"
)
_SUCCESSION = any_of(
    "left, retired, moved, gone, maternity, new, replaced, replacement, taken over, took over, changed"
)
_MOVED = any_of(
    "moved, postponed, put back, (?:pushed|shoved) (?:\\w+ ){0,2}back, rescheduled, adjourned, vacated, "
    "new date, brought forward"
)
_NEW_DATE = re.compile(
    rf"\b(?:to|until|date(?: is)?:?|now(?: on)?) (?:the )?(?P<date>(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?{MONTH}"
    r"(?: 20\d\d)?)\b",
    re.I,
)
_YEAR = r"(?:year|yr) ?\d\d?|[ps]\d"
_YEAR_NOW = re.compile(rf"\bnow (?:in )?(?P<now>{_YEAR})\b|\b(?:in|into|'s|is|shes|hes) (?P<then>{_YEAR}) now\b", re.I)
_AMOUNT_NOW = re.compile(
    r"\b(?:it(?:'?s| is) now|(?:it(?:'?s| has| was)(?: been| gone)? (?:up|down|cut|increased|reduced)"
    r"|(?:upped|cut|increased|reduced|dropped|doubled) it) to) ",
    re.I,
)
_EVENTS = term_set("review hearing tribunal appointment meeting assessment surgery mediation")


def may_amend(message: str) -> bool:
    signs = (cues.CORRECTION, _SUCCESSION, _MOVED, _YEAR_NOW, _AMOUNT_NOW)
    return len(message) <= MAX_CORRECTION_LENGTH and any(sign.search(message) for sign in signs)


def amended(fact: str, category: Category, message: str, *, just_said: str) -> Amendment | None:
    """The fact with one detail changed, if the message changes it without saying the whole again."""
    said = term_set(f"{just_said} {message}")
    is_in_hand = 2 * len(term_set(fact) & term_set(just_said)) > len(term_set(fact))
    disputed = is_in_hand and bool(cues.CORRECTION.search(message))
    changes = [
        *(_new_year_group(fact, message) if category is Category.SCHOOL else ()),
        *(_corrections(fact, message) if disputed else ()),
        *(_new_post_holder(fact, message, said, disputed) if category is Category.PROFESSIONAL else ()),
        *(_new_amount(fact, message) if category in (Category.PROVISION, Category.EHCP) else ()),
        *(_new_date(fact, message) if said & term_set(fact) & _EVENTS else ()),
    ]
    return next((change for change in changes if term_set(change.fact) != term_set(fact)), None)


def _corrections(fact: str, message: str) -> Iterator[Amendment]:
    for found in _THIS_NOT_THAT.finditer(message):
        old = re.search(rf"\b{re.escape(found['old'])}(?![\d-])(?:\b|(?=mg))", fact, re.I)
        if old and _kind(found["new"]) == _kind(old[0]) != "other":
            yield Amendment(fact[: old.start()] + found["new"] + fact[old.end() :], found[0])
    others = term_set(message) - term_set(fact)
    if any(term in lexicon.THERAPIES or term in lexicon.MEDICINES for term in others):
        return
    for pattern in (YEAR_GROUP, AMOUNT, FREQUENCY):
        old, new = pattern.search(fact), pattern.search(re.sub(r"\bnot \S+ \S+", "", message))
        if old and new and (pattern is not AMOUNT or old.lastgroup == new.lastgroup):
            written = new[0].title() if pattern is YEAR_GROUP else new[0].lower()
            yield Amendment(fact[: old.start()] + written + fact[old.end() :], new[0])
    numbers = list(re.finditer(r"(?<![\d:])\d+(?:\.\d+)?(?![\d:])", fact))
    if len(numbers) == 1 and (bare := _BARE_NUMBER.search(message)):
        yield Amendment(fact[: numbers[0].start()] + bare["new"] + fact[numbers[0].end() :], bare[0])


def _kind(word: str) -> str:
    if word[0].isdigit():
        return "number"
    if term_set(word).intersection(lexicon.CONDITIONS):
        return "condition"
    return "name" if word[0].isupper() else "other"


def _new_post_holder(fact: str, message: str, said: frozenset[str], disputed: bool) -> Iterator[Amendment]:
    post, verb, holder = fact.partition(" is ")
    newcomers = [found for found in _NEWCOMER.finditer(message) if not term_set(found["name"]) <= term_set(holder)]
    posts = {term for term in term_set(message) if term in lexicon.ROLES or term in lexicon.THERAPIES}
    is_meant = posts <= term_set(post) and (posts or term_set(holder) & said)
    replaced = disputed or (_SUCCESSION.search(message) and not cues.ADDITION.search(message))
    if verb and is_meant and replaced and len(newcomers) == 1:
        yield Amendment(f"{post} is {newcomers[0]['name']}", newcomers[0]["name"])


def _new_year_group(fact: str, message: str) -> Iterator[Amendment]:
    old, new = YEAR_GROUP.search(fact), _YEAR_NOW.search(message)
    if old and new and re.fullmatch(r"(?:Is |Currently )?[Ii]n \w+(?: \d+)?", fact):
        yield Amendment(f"In {(new['now'] or new['then']).title()}", new[0])


def _new_amount(fact: str, message: str) -> Iterator[Amendment]:
    change = _AMOUNT_NOW.search(message)
    old, new = AMOUNT.search(fact), change and AMOUNT.match(message, change.end())
    if not (change and old and new and old.lastgroup == new.lastgroup) or _NOT_YET_OR_NOT_SO.search(message):
        return
    named = {term for term in term_set(message) if term in lexicon.THERAPIES or term in lexicon.MEDICINES}
    if named <= term_set(fact) and bool(cues.ON_PAPER.search(fact)) == bool(term_set(message) & PLANS):
        yield Amendment(fact[: old.start()] + new[0] + fact[old.end() :], message[change.start() : new.end()])


def _new_date(fact: str, message: str) -> Iterator[Amendment]:
    old, new = WRITTEN.search(fact), _NEW_DATE.search(message)
    if old and new and tense(fact) == FUTURE and _MOVED.search(message):
        opening = re.sub(r" (?:on|in) $", " on " if new["date"][0].isdigit() else " in ", fact[: old.start()])
        yield Amendment(opening + new["date"] + fact[old.end() :], new[0])
