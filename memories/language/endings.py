"""Finds the words in a message which say that something has stopped, and the memories that they could mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from memories.language import cues, kinds, lexicon
from memories.language.quoting import sentences
from memories.language.reading import CUE_TERMS, FEELINGS, LOOSE, STANDING, Reading
from memories.language.words import CONTRACTED_NOT, any_of, term_set
from memories.vocabulary import Category

REACH = 100  # how many characters back an "it" may look


class Of(Enum):
    """What some words can end: a person leaves, a craze wears off, a medicine is come off."""

    ANYTHING = auto()
    PERSON = auto()
    LIKING = auto()
    USE = auto()
    FEAR = auto()
    MEDICINE = auto()
    DIAGNOSIS = auto()


class Fit(IntEnum):
    NONE = 0
    BY_KIND = 1  # "the stimulant", for "Takes Concerta"
    IN_PART = 2  # "the splints", for "Wears AFO splints in school"
    WHOLLY = 3


_STOP = (
    r"(?!(?:since|for|and|but|now|any ?more|at all|because|cos|as|so|in|last|this|after|when|these|until|which|too|it"
    r"|from|ages)\b)"
)
_THING = rf"(?P<thing>{_STOP}[\w':-]+(?: {_STOP}[\w':-]+){{0,4}})"
_SUBJECT = (
    rf"(?:^|[,;] |\b(?:and|but|as|so|because|cos|since|now|that'?s) ){_THING}"
    r"(?:'s| has| have| is| are| was| were| got| seems? to have)?(?: (?:been|now|all|just|so|sadly|\w+ly))* "
)
_THEN = (
    r"(?=$|[,;.!]| ?[^\w\s]| (?:now|in|at|on|last|this|so|and|but|because|cos|as|since|thank\w*|apparently|completely"
    r"|altogether|for good|after|these|due to|(?:\w+ ){1,3}ago|\w+day)\b)"
)
_NOT = rf"(?:not|never|{CONTRACTED_NOT})"
_NOW = r"(?:any ?more|any longer|now|these days|nowadays)"
_USE = (
    r"(?:us(?:e|es|ing)|need(?:s|ing)?|wear(?:s|ing)?|giv(?:e|ing)|tak(?:e|es|ing)|go(?:es|ing)? to|on"
    r"|bother(?:ing)? with|do|attend)"
)
_TIRED_OF = (
    r"(?:(?:gone|went) (?:\w+ )?off|(?:grown|grew) out of|outgrown|(?:is|'s|got|so|completely|totally) over"
    r"|lost (?:all )?interest in|bored (?:of|with)|moved on from|too (?:old|big|cool) for)"
)
_WORDINGS = {
    Of.ANYTHING: (
        r"\b(?:no more|no longer|stopped|given up|gave up"
        r"|(?:come|came|weaned|(?:taken|took|got) (?:him|her|them)|is|'s) (?:(?!taken|took)\w+ )?off"
        rf"|{_TIRED_OF}|dropped|ditched|quit|finished(?: with| at)?|discharged (?:\w+ )?(?:from|by)|never had|last ever"
        r"|done with|got rid of|t(?:aken|ook) away|withdrawn|withdrew|packed in|confiscated|abandoned|scrapped|axed"
        r"|binned|done away with|did away with|discontinued|(?:that'?s|that is|that was) the end of"
        r"|goodbye to|graduated from|cut out|ruled out"
        rf"|(?:swapped|replaced)(?= .{{1,60}} (?:for|with) )|(?:switched|changed) from|pulled \w+ out of) {_THING}",
        rf"\b(?:{_NOT}|no) (?:(?:had|been|done|used?|needs?|needed|given|taken?|ha(?:ve|d)|one of|any|a single) )*"
        rf"{_THING} (?:any ?more|any longer|since|(?:for|in) (?:\w+ ){{0,3}}(?:weeks|months|ages|a year))\b",
        rf"{_SUBJECT}(?:stopped|ended|finished|gone|over(?! at| in| on)|axed|scrapped|withdrawn|ruled out"
        r"|behind us|shut|on hold"
        r"|paused|(?:discharged|signed) (?:him|her|them)(?: off)?|closed(?: down| (?:the|his|her|their) (?:case|file))?"
        r"|didn'?t work out|no longer involved|disappeared|vanished|(?:died|fizzled|petered|phased) out|discontinued"
        rf"|c[ao]me to an end|a thing of the past|(?<=s )history|no more|cleared up|folded"
        rf"|wrapped up|knocked on the head|the chop){_THEN}",
        rf"\b(?:decided|agreed|had) to (?:stop|drop|end) {_THING}",
        rf"\b(?:taken|took) {_THING} (?:away|off (?:him|her|them))\b",
        rf"\bknock(?:ed)? {_THING} on the head",
        rf"\b(?:taken|took) {_THING} off (?:his|her|their) record",
        r"\byou(?:'?ve)? (?:have|got|have got|put|wrote) (?P<thing>[\w' ]{2,40}?) down\b.{0,30}"
        r"\b(?:wrong|mistake|fault)",
        r"\b(?:got|have|put) (?:it|him|her) down as (?P<thing>[\w' ]{2,40}?),? (?:but|and|which)\b.{0,15}"
        r"\b(?:wrong|mistake|not right)",
        rf"\b(?:jumped the gun|was wrong|my mistake) (?:saying|to say|when i said) {_THING}",
    ),
    Of.USE: (
        rf"\b{_NOT} {_USE} {_THING} {_NOW}",
        rf"\b(?:(?:do|manage|manages|managing) without|(?:handed|gave|given|sent) back) {_THING}",
        rf"{_SUBJECT}(?:(?:gone|went|sent|handed|given) back(?: to (?!(?:be|being|normal)\b)\w+|{_THEN})"
        r"|in the (?:bin|loft)|a no[ -]go|(?:gone|went) to (?:the |a )?(?:charity|tip))",
    ),
    Of.PERSON: (
        rf"{_SUBJECT}(?:(?:left|moved on)(?:{_THEN}| (?:to|for) | the (?:school|service|team|council|practice)\b)"
        r"|(?:retired|resigned|emigrated|quit|replaced(?= by| at|$)|sacked|made redundant|on maternity|relocated)\b"
        r"|(?:moved|gone|went)(?: off)? (?:away|abroad|schools|hospitals|jobs|teams|areas|on mat\w*|to (?:another"
        r"|a (?:new|different)|work|teach|do|have (?:a|her) baby))\b|moved to (?!\w+days?\b)(?-i:[A-Z])\w+"
        r"|(?:handed|passed) (?:us|him|her|them) (?:over|on)|got a new job)",
        rf"\b(?:(?:taken|took) over from|we(?:'?ve)? (?:lost|sacked)|let(?= (?:\S+ ){{1,3}}go(?:[,.]|$))) {_THING}",
    ),
    Of.FEAR: (
        rf"{_SUBJECT}(?:{_NOT} (?:\w+ ){{0,2}}(?:bother|scare|upset|frighten|faze|worry) (?:him|her|them)"
        rf"|(?:not a|no) (?:problem|issue))(?: at all)? {_NOW}",
        rf"\b(?:fine (?:with|on|in|around)|{_NOT} (?:mind|scared of|bothered by|afraid of)) {_THING}"
        rf"(?: at all)? {_NOW}",
    ),
    Of.LIKING: (
        rf"\b(?:{_NOT} (?:\w+ )?(?:bothered|fussed|interested|into|care|keen|look|touch|watch|stand)"
        rf"(?: (?:about|by|in|on|at|with|for))?) {_THING} {_NOW}",
        rf"\b{_NOT} (?:touched|watched|played with|looked at) {_THING} (?:in|for) (?:months|a year)",
        rf"{_SUBJECT}(?:old news|old hat|out of favour|yesterday'?s news|babyish|for babies|forgotten|worn off|history)"
        rf"{_THEN}",
    ),
}
# "She's come off it": the thing is whatever was spoken of just before.
_IT = r"(?:it|them|that)\b"
_BY_PRONOUN = {
    Of.LIKING: rf"{_TIRED_OF} {_IT}|(?:{_NOT} (?:stand|like|touch|watch|interested in)|hates) {_IT} {_NOW}",
    Of.FEAR: rf"(?:{_NOT} (?:scared of|afraid of|frightened of|bothered by|mind)|fine with) {_IT} {_NOW}",
    Of.MEDICINE: rf"(?:come|came|weaned \w+|t(?:aken|ook) \w+) off {_IT}|"
    rf"(?:we(?:'?ve| have)? stopped|(?:decided|agreed|had) to stop) (?:giving )?{_IT}",
    Of.USE: rf"{_NOT} {_USE} {_IT} {_NOW}|no longer {_USE} {_IT}|(?:got rid of|ditched|binned) {_IT}",
    Of.DIAGNOSIS: rf"(?:never had|{_NOT} (?:actually )?(?:have|got)) {_IT}(?= after all|[.,]|$)",
}
_NAMING = [(of, re.compile(wording, re.I)) for of, wordings in _WORDINGS.items() for wording in wordings]
_REFERRING = [(of, re.compile(rf"(?:\b|(?=')){wording}", re.I)) for of, wording in _BY_PRONOUN.items()]
# Where the tagger has seen an arrangement end, any verb will do: the thing is its object or else its subject.
_OBJECT = re.compile(
    r"\b(?!(?:at|in|to|on|by|from|after|during|since|of)\b)[\w']+ (?:the|his|her|their|an?) "
    r"(?P<thing>(?:[\w':-]+ ?){1,4}?)(?=$| (?:back|away|go|in|for good|any ?more|now|completely|last|this)\b)",
    re.I,
)
_ITS_SUBJECT = re.compile(
    rf"(?P<thing>(?:[\w':-]+ ){{1,5}}?)(?:(?:has|have|is|are|was|were|got|been|will|{_NOT}|no longer|\w+ly) )*"
    rf"(?:\w+ed(?: out)?|(?:c[ao]me|taken|ran) out|(?:(?<=not )|(?<=n't )|(?<=longer ))(?:running|happening|on))"
    rf"(?:{_THEN}| any ?more)",
    re.I,
)
_NOT_AN_END = any_of(
    "cancelled, changed, moved, reduced, increased, missed, skipped, postponed, delayed, refused, started, lost, "
    "left, forgot, forgotten, broke, broken, likes?, "
    "snapped, smashed, cracked, failed, helped, worked, used, liked, loved, hated, needed, wanted, tried"
)
NOT_YET_OR_NOT_SO = any_of(
    rf"""if, whether, unless, might, may, could(?!n), would, should, will, won'?t(?! .*any ?more),
    going to, gonna, wants? to, wish, hop(?:e|ing), think(?:ing)? (?:of|about), threaten\w*,
    talk(?:ing)? (?:of|about), worried, before, until, nearly, almost, trying, mostly, signs? of,
    next (?:week|month|term|year),
    {_NOT} (?:been |really |yet )?(?:stopped|finished|gone|left|ended|over|grown|outgrown|come off),
    holidays?, half term(?<!since half term)(?<!at half term), {cues.IN_PART.pattern}, run out, ran out of,
    again, back on, restarted, repair\w*, fixed, mended, \w+'s (?:son|daughter|boy|girl|lad|child|kid|little \w+)"""
)
_GOES_ON = any_of(
    r"(?:it'?s|it is|they'?re|came|come) back(?! to| from| with), but (?:\w+ )?still (?:does|has|uses) (?:it|them)"
)
_STILL = any_of("still")
_NO = re.compile(
    r"(?:(?:sadly|unfortunately|afraid|oh|um) )?(?:no|nope|nah|not any ?more|not(?= ?[,.!]|$))\b"
    r"(?! idea| change| prob)",
    re.I,
)
_OF_A_FEELING = re.compile(_TIRED_OF + "|done with", re.I)
_BESIDE_THE_POINT = (
    STANDING
    | CUE_TERMS
    | FEELINGS
    | LOOSE
    | term_set("weekly daily whole little fully well one old lovely altogether phase craze block once good")
)


@dataclass(frozen=True)
class Ending:
    """Words that say that something has stopped."""

    of: Of
    thing: str
    quote: str
    is_named: bool = True  # otherwise `thing` is a stretch of text that mentions it among other things

    def fit(self, fact: str, reading: Reading) -> Fit:
        if not reading.holds or reading.on_paper or not self._can_end(reading):
            return Fit.NONE
        said = term_set(self.thing)
        general = kinds.general_words(reading.core) if reading.category is Category.PROVISION else frozenset()
        general |= kinds.general_words(reading.core & _WAYS_TO_TALK)
        # "Stopped biting her nails" is not about biting other children.
        extra = said - term_set(fact) - general - _BESIDE_THE_POINT if self.is_named else frozenset()
        if reading.person:
            return self._fit_to_person(said, extra, reading)
        if extra:
            return Fit.NONE
        by_kind = self.is_named and said & general - _PURPOSES
        return _fit_by_name(said, fact, reading) or (Fit.BY_KIND if by_kind else Fit.NONE)

    def _fit_to_person(self, said: frozenset[str], extra: frozenset[str], reading: Reading) -> Fit:
        """There may be two Jens, or two teachers, so half a name or a post alone is only a hint."""
        name, post = said & reading.person, said & reading.core & lexicon.POSTS
        if len(extra) > bool(name) or extra & lexicon.POSTS:
            return Fit.NONE
        if name == reading.person or (name and post):
            return Fit.WHOLLY
        return Fit.IN_PART if name or (post and self.of is Of.PERSON) else Fit.NONE

    def _can_end(self, reading: Reading) -> bool:
        """A therapist who leaves is usually replaced, and the end of swimming is not the end of loving it."""
        is_felt = reading.feeling in ("like", "dislike")
        return {
            Of.ANYTHING: not is_felt or bool(_OF_A_FEELING.search(self.quote) or term_set(self.quote) & FEELINGS),
            Of.PERSON: bool(reading.person),
            Of.LIKING: reading.feeling == "like",
            Of.FEAR: reading.feeling == "dislike",
            Of.USE: reading.category in (Category.PROVISION, Category.PREFERENCE) and not is_felt,
            Of.MEDICINE: not reading.core.isdisjoint(lexicon.MEDICINES) and not is_felt,
            Of.DIAGNOSIS: reading.category is Category.DIAGNOSIS,
        }[self.of]


_WAYS_TO_TALK = term_set("makaton bsl signalong pecs")
_PURPOSES = term_set("adhd epilepsy seizure sleep reflux")  # "the seizures have stopped" stops no medicine


def _fit_by_name(said: frozenset[str], fact: str, reading: Reading) -> Fit:
    if reading.category is Category.SCHOOL:
        return Fit.WHOLLY if "school" in reading.values and reading.values["school"] <= said else Fit.NONE
    if reading.category is Category.DIAGNOSIS:
        return Fit.WHOLLY if reading.conditions and reading.conditions <= said else Fit.NONE
    if reading.treatments and (reading.head in reading.treatments or reading.core & lexicon.MEDICINES.keys()):
        return Fit.WHOLLY if said & reading.treatments else Fit.NONE
    shared = said & reading.gist
    feels_otherwise = reading.feeling and said & FEELINGS and reading.feeling not in said
    if not shared or feels_otherwise or reading.negated or "without" in reading.core:
        return Fit.NONE
    # A parent who says "PECS" for "Communicates using PECS" has left nothing out.
    brands = term_set(" ".join(re.findall(r"(?<= )[A-Z]\w+", fact)))
    if shared & brands or 2 * len(shared) >= len(reading.gist):
        return Fit.WHOLLY
    if shared & kinds.AIDS and reading.category is Category.PROVISION:
        return Fit.IN_PART
    # What a fact is about comes before its first preposition: "Uses a wobble cushion | for carpet time".
    about = term_set(re.split(r"(?<=\w{3}) (?:in|at|for|to|on|with|during|from) (?=\w+ \w|[a-z]+$)", fact)[0])
    return Fit.IN_PART if 2 * len(shared & about) >= len(about & reading.gist) > 0 else Fit.NONE


def endings_in(message: str, *, question: str = "", tagged: tuple[str, ...] = ()) -> Iterator[Ending]:
    """`question` is what the assistant has just asked, and `tagged` where the tagger saw an arrangement end."""
    if _STILL.search(question) and question.count("?") == 1 and " or " not in question and (no := _NO.match(message)):
        opening = next(sentences(message))
        if not (_STILL.search(opening) or NOT_YET_OR_NOT_SO.search(opening)) and len(opening) < REACH:
            yield Ending(Of.ANYTHING, _STILL.split(question)[-1], no[0], is_named=False)
    end = 0
    for sentence in sentences(message):
        start = message.find(sentence, end)
        end = start + len(sentence)
        if sentence.endswith("?"):
            continue
        for of, found in ((of, found) for of, pattern in _NAMING for found in pattern.finditer(sentence)):
            if _is_so(sentence, found.start(), found.end()):
                first = sentence.rfind(" ", 0, found.start() + 1) + 1  # "she's off it" is quoted from "she"
                yield Ending(of, found["thing"], sentence[first : found.end()].strip(",; "))
        for of, found in ((of, found) for of, pattern in _REFERRING for found in pattern.finditer(sentence)):
            if _is_so(sentence, found.start(), found.end()):
                at = start + found.start()
                first = message.find(" ", at - REACH, at) + 1 if at > REACH else 0
                yield Ending(of, message[first:at], message[first : start + found.end()], is_named=False)
    for quote in tagged:
        at, verb = message.find(quote), _OBJECT.search(quote) or _ITS_SUBJECT.match(quote)
        if verb and not _NOT_AN_END.search(verb[0]) and _is_so(message, at, at + len(quote)):
            yield Ending(Of.USE, verb["thing"], quote)


def _is_so(text: str, start: int, end: int) -> bool:
    in_doubt = NOT_YET_OR_NOT_SO.search(text[max(0, start - 40) : end + 25])
    return not (in_doubt or _GOES_ON.search(text, end, end + REACH))
