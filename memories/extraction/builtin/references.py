"""Says what "it" and "they" stood for, where that is plain, and notices when a wording still leans on its context."""

import re

from memories.extraction.builtin.grammar import PLAIN_VERBS, is_clause, is_verb
from memories.extraction.builtin.patterns import (
    ADVERB,
    AUXILIARY,
    DETERMINER,
    NUMBER,
    PARTICIPLE,
    PARTICLE,
    PREPOSITION,
    YEAR_GROUP,
    rewrite,
    rules,
)
from memories.language import cues, lexicon
from memories.language.dates import without_dates
from memories.language.words import any_of, term_set, terms

BODY = any_of(
    "school, nursery, preschool, college, council, local authority, (?-i:LA|EA), CAMHS, hospital, clinic, panel"
)
PAPER = any_of("(?:draft |final )?(?:EHCP|EHC plan|plan|IDP|CSP|statement), draft, report")
_HIM = rf"(?:him|her)\b(?= an?\b| {PREPOSITION}\b| {PARTICLE}\b| across|$)"
_THEY_THINK = r"^they (?:think|reckon|suspect)(?: that)?"
_SOMETHING = rf"{DETERMINER}(?: (?!{PREPOSITION}\b|{PARTICLE}\b)[\w:-]+){{1,4}}"
_HOW_FAR = rf"(?: {PARTICLE})?(?: (?:to|from|by|for) .+)?"
_PASSIVE = rules(
    (rf"^they have (?:{ADVERB} )?(?!had|got)({PARTICIPLE}) {_HIM}", r"he has been \1"),
    (rf"^they (?:{ADVERB} )?(\w+ed|put) {_HIM}", r"he was \1"),
    (r"^they (?:gave|have given) (?:him|her)\b", "he was given"),
    (rf"^they (are|keep) (assess|test|referr|monitor|start|mov|exclud)ing {_HIM}", r"he is being \2ed"),
    (r"^they (?:have )?let (?:him|her)\b", "he is allowed to"),
    (rf"{_THEY_THINK} s?he is\b", "he may be"),
    (rf"{_THEY_THINK} s?he has\b", "he may have"),
    (rf"{_THEY_THINK} it (?:is|could be|might be) ", "possible "),
    (r"^they (?:are wondering about|(?:have )?queried) ", "possible "),
    (r"^they (?:have )?got (?:him|her) (?=\w+ing\b)", "he is "),
    (r"^they are (assess|test|screen)ing (?=for )", r"he is being \1ed "),
    (r"^they (?:have )?refused to assess(?: him| her)?$", "he was refused an assessment"),
    (r"^they allow (?:him|her)\b", "he is allowed"),
    (rf"^they (?:have )?(?!had|got|said)({PARTICIPLE}) ({_SOMETHING})({_HOW_FAR})$", r"\2 has been \1\3"),
    (rf"^they (\w+ed) ({_SOMETHING})( (?:in|on|last) .+)$", r"\2 was \1\3"),
    (r"^they (?:said yes|(?:have )?agreed) to assess\w*(?: him| her)?", "an assessment has been agreed"),
)  # fmt: skip
# An "it" or a "that" which only points at what comes next.
_POINTERS = rules(
    (r"^it is (?:official|confirmed|definite)\W+", ""),
    (r"^(?:it|that) is (.+) (?:that )?(he|she) (has|takes|loves|attends|goes to)$", r"\2 \3 \1"),
    (r"^that is ((?:the|his|her) .+) (finished|stopped|done|over|gone)(?: with)?$", r"\1 has ended"),
    (r"^(?:that|this) is (?:the|his|her) (?=\d|first|second|third|fourth|fifth)", "he has had a "),
    (r"^(?=(?:2nd|3rd|\dth|second|third|fourth|fifth) (?:suspension|exclusion))", "he has had a "),
    (r"^that is (?:him|her) (?=in|on|at|off|out)", "he is "),
    (r"^there (?:is|are) (?=(?:an?|no) )", "he has "),
    (r"^(?:he |she )?(?:is )?the one who (?!has)", "he "),
    (r"^(he |she )?is the one (?:with|who has) (?:the )?", "he has "),
)


def _confirmed(found: re.Match[str]) -> str:
    is_a_condition = lexicon.CONDITIONS.keys() & terms(found.string[found.end() :])[:2]
    return "has a confirmed diagnosis of " if is_a_condition and not cues.NEGATED.search(found.string) else found[0]


_UNSPOKEN = rules(
    (r"^(?:(?:has|have) )?(?:recommend|suggest)(?:s|ed) (?!by\b|for\b)(?:that )?", "recommended: "),
    (r"^(?:has|have) (?:sent|made|put in) a referral(?: off)?", "has been referred"),
    (r"^(?:said|says|thinks|reckons) (?:that )?(?:(?:s?he|they) thinks? )?s?he (?=could|might|may)", ""),
    (r"^(?:wonders?|wondering) (?:about|if it is|whether it is) |^(?:thinks|reckons|suspects) it is ", "possible "),
    (r"^mentioned it (?:might|could|may) be ", "possible "),
    (r"^suspects (?!that|s?he|it)", "suspected "),
    (r"^(?:has |also )*(?:raised|mentioned) the possibility of ", "possible "),
    (rf"^confirmed,? (?:the |it is )?(?!{PREPOSITION}\b|last|this|that|s?he)(?=\w)", _confirmed),
    (r"^(?:has|have) (?:strongly )?advised (?=an? )", "recommended: "),
    (r"^(?:has |have )?refused to assess(?: him| her)?$", "was refused an assessment"),
    (r"^(?:has |have )?took (?=him|her)", "taken "),
    (rf"^(?!had|got)({PARTICIPLE}|held) {_HIM}", lambda found: f"was {found[1].lower()}"),
    (rf"^ha(?:s|ve) (?!had|got)({PARTICIPLE}) {_HIM}", r"has been \1"),
    (r"^ha(?:s|ve) (cut|reduced|increased) (?:his|her) (.+?) (?=(?:from|to|down) )", r"\2 has been \1 "),
    (r"^got (?:him|her) (?=using|doing|wearing)", "is "),
    (r"^allows? (?:him|her) (?=\d|to |an? |extra)", "is allowed "),
)
_DANGLING = re.compile(
    rf"^(?:it|that|this|those|these|hers)(?= (?:{ADVERB} )?(?:{AUXILIARY}|\w+ed|\w+s|went|came|got|fell|ran)\b)"
    r"|(?<=\w )(?:it|them|those|that|there|(?<!to )(?<!no )one(?! of))"
    rf"(?=(?: {PARTICLE})?(?:$|,| (?:{PREPOSITION}|{ADVERB}|last|this|when\w*|any ?more)\b))",
    re.I,
)
DIAGNOSED_WHEN = re.compile(
    r"^(?:(?:was|only|got) )*(?:diagnosed|the diagnosis) (?=(?:in|at|on|last|this|when|aged)\b(?!.* (?:with|as) ))",
    re.I,
)
_FINDS_IT = re.compile(rf"\bfinds? it (?:{ADVERB} |so |very )*\w+$", re.I)
_IDIOM = any_of(
    r"finds? it \w+ (?:to|when|if), (?:lose|loses|lost|losing|holds?|keeps?|makes?|legs|bottles) it, "
    r"it (?:takes|is \w+ (?:to|for|when)), (?:likes|loves|hates) it (?:when|if), one (?:to|at a), "
    r"(?:year|section|type|level) one"
)
_EMPTY = re.compile(
    rf"{ADVERB}|{AUXILIARY}|{PREPOSITION}|{NUMBER}|{PARTICLE}|an?|the|and|but|or|no|not|longer|any|more|anymore|yet|so|"
    r"very|too|it|that|this|those|these|they|them|there|he|she|him|her|hers|his|their|been|being|be|gone|done|doing|"
    r"we|I|family|parent|last|next|(?:day|week|month|term|year|time|thing|lot|bit|one)s?|ago|yes|nothing|"
    r"none|neither|much|well|fine|ok|"
    r"good|great|most|every|like|same|first|second|third|fourth|sure|at least|again|today|yesterday|morning|\w+days?",
    re.I,
)
# Verbs and nouns that could be said of anything.
_VAGUE = re.compile(
    r"(?:stopp|end|finish|dropp|start|chang|arriv|happen|ask|rul|us|agre|refus)ed|left|quit|came|come|went|got|"
    r"(?:help|work|love|hate|like|need|use|get|see|take|session|result|letter|list|change|think)s?|waiting|hear|heard|say|said",
    re.I,
)


def resolved(text: str, *, topic: str, earlier: str) -> str:
    """`topic` is the thing last spoken of, and `earlier` the text just before this."""
    text = rewrite(text, _POINTERS)
    if re.match(r"they\b", text, re.I):
        text = rewrite(text, _PASSIVE)
        if bodies := BODY.findall(earlier):
            text = re.sub(r"(?i)^they\b(?! (?:are|were) (?!\w+ing)| make| help)", bodies[-1], text)
    if papers := PAPER.findall(earlier):
        text = re.sub(
            r"(?i)^it(?= (?:\w+ )?(?:says|gives|names|states|specifies|includes|provides|lists))", papers[-1], text
        )
    if topic and dangles(text):
        return _DANGLING.sub(lambda found: f"at {topic}" if found[0] == "there" else topic, text, count=1)
    return text


def with_condition(text: str, previous: str) -> str:
    """After "Has epilepsy", "diagnosed at 6" becomes "was diagnosed with epilepsy at 6"."""
    condition = thing_in(previous)
    if not term_set(condition) & lexicon.CONDITIONS.keys():
        return text
    return DIAGNOSED_WHEN.sub(lambda _: f"was diagnosed with {condition} ", text)


def without_speaker(text: str) -> str:
    """Advice and suspicions whose speaker was left out, and who would otherwise seem to be the child."""
    return rewrite(text, _UNSPOKEN)


def dangles(text: str) -> bool:
    """Whether an "it" or a "them" comes before anything that it could stand for."""
    found = _DANGLING.search(text) or _FINDS_IT.search(text)
    if not found or _IDIOM.search(text):
        return False
    return all(
        _EMPTY.fullmatch(word) or is_verb(word) or word in PLAIN_VERBS for word in text[: found.start()].lower().split()
    )


def may_dangle(text: str) -> bool:
    """Whether a "there" has no place before it, or "them" and "none" have nothing to count."""
    if there := re.search(r"(?<=\w )there\b(?! (?:is|are|was|were|has|will)\b)(?<!and there)", text):
        before = text[: there.start()]
        return not (BODY.search(before) or re.search(r" [A-Z]|\b(?:at|in|to) (?:the |an? )?\w+ ", before))
    counted = re.search(r"\b(?:(?:more|less|fewer|lots|loads|most|some) of (?:it|them)|none)\b", text)
    return counted is not None and {"loads", "lots"}.issuperset(substance(text[: counted.start()].lower()))


def is_a_verb_form(word: str) -> bool:
    return word.lower() in PLAIN_VERBS or bool(re.fullmatch(PARTICIPLE, word.lower()))


def substance(text: str) -> list[str]:
    """The words that say what this is about. "It stopped last week" has none."""
    words = re.findall(rf"{YEAR_GROUP}|Section \w\b|one.to.one|\w[\w:'-]*", without_dates(text))
    return [word for word in words if not _EMPTY.fullmatch(word) and not _VAGUE.fullmatch(word)]


def thing_in(fact: str) -> str:
    """The "melatonin" of "Takes melatonin at night", if the fact is that simple."""
    found = re.match(
        rf"(?:{ADVERB} )?(?:has|had|takes|took|uses|used to \w+|used|gets|got|sees|saw|attends|wears|does|did|on|"
        r"(?:was|is|has been) (?:on|at|having|getting|doing)) "
        rf"(?!been|not)(.+?)(?: (?:{PREPOSITION}|every|once|twice|but|and)\b.*|,.*)?$",
        fact,
        re.I,
    )
    return found[1] if found and not is_clause(found[1]) and substance(found[1]) else ""
