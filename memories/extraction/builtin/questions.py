"""Takes the assistant's question apart, so that an answer can be put into it."""

import re

from memories.extraction.builtin.grammar import FINITE_VERBS, PLAIN_VERBS, third_person
from memories.extraction.builtin.patterns import ADVERB, AUXILIARY, DETERMINER, PARTICIPLE, one_of, rewrite, rules
from memories.extraction.builtin.references import substance

WH_WORD = one_of("who, what, which, when, where, how")
CHILD = one_of("he, she, they, the child")

_PADDING = one_of(
    "yet, ever, already, currently, at the moment, at all, as well, too, now, then, there$, you mentioned, please"
)
_PLAINER = rules(
    (rf"^.*(?:[,:;]| -) (?=(?:{WH_WORD}|{AUXILIARY})\b)", ""),
    (r"^(?:(?:and|so|ok|okay|but|also|thanks)\b,? )+", ""),
    (r"^(?:can|could|may) (?:I ask|you tell me|I check),? |^do you know ", ""),
    (rf"\b({WH_WORD})'?s\b", r"\1 is"),
    (rf" {_PADDING}\b", ""),
    (r"\byour (?:child|son|daughter)\b(?!')", "he"),
    (r"\byour\b", "the"),
    (r"\byou\b", "we"),
    (r"^(?=still (?:at|on|in|\w+ing)\b)", "is he "),
)
# A "yes" to one of these does not say what is so.
_OPEN_ENDED = re.compile(rf"\b(?:any(?:thing|one|body|where)|other|else|or|and (?:{WH_WORD}|{AUXILIARY}))\b", re.I)
_HAVING = one_of(
    "have, has, had, got, gets?, getting, having, us(?:e|ing), tak(?:e|ing), see(?:ing|n)?, need, on, at, under, "
    "tried, for, like, enjoy, wear(?:ing)?"
)
_TOPIC_AS_SUBJECT = re.compile(
    rf"^(?:how )?(?:is|are|was|has|did) ({DETERMINER} .+?) (?:still|been|go|\w+ing|\w+ed)\b", re.I
)
_TOPIC_AS_OBJECT = re.compile(
    rf" {_HAVING} (?!(?:{CHILD}|we|been|had|got|on|at)\b)(?:any )?(.+?)(?: (?:going|at \w+|in \w+))?$", re.I
)


def plainly(question: str) -> str:
    """The question without its courtesies, and with the parent as "we"."""
    return rewrite(question, _PLAINER)


def topic_of(question: str) -> str:
    """What "it" would mean in an answer: the "extra time" of "Does she get extra time"."""
    found = _TOPIC_AS_SUBJECT.search(question) or _TOPIC_AS_OBJECT.search(question)
    return found[1] if found and substance(found[1]) and not _OPEN_ENDED.search(found[1]) else ""


def as_statement(question: str, negation: str = "") -> str:
    """Turns "does he have epilepsy" into "he has epilepsy". `negation` is "not" or "no longer"."""
    if _OPEN_ENDED.search(question):
        return ""
    found = re.fullmatch(rf"({AUXILIARY}) (.+)", re.sub(r" still\b", "", question) if negation else question, re.I)
    if not found:
        return question if not negation and re.match(rf"(?:{CHILD}|{DETERMINER}) ", question, re.I) else ""
    auxiliary = found[1].lower()
    subject, rest = _subject_and_rest(found[2].split(), auxiliary)
    is_unclear = subject in ("it", "that", "this") or (subject == "they" and re.search(r"\b(?:him|her)\b", rest))
    if is_unclear or not rest:
        return ""
    if auxiliary in ("has", "have") and rest.startswith("got "):
        auxiliary, rest = "does" if auxiliary == "has" else "do", f"have {rest[4:]}"
    predicate = _predicate(auxiliary, negation, rest if negation else re.sub(r"\bany ", "", rest))
    return " ".join([subject, *predicate.split()])


def _predicate(auxiliary: str, negation: str, rest: str) -> str:
    adverbs, verb, tail = re.split(rf"^((?:{ADVERB} )*)(\S+)", rest, maxsplit=1)[1:]
    if auxiliary in ("does", "do") and negation != "not":
        return f"{negation} {adverbs}{third_person(verb) if auxiliary == 'does' else verb}{tail}"
    if auxiliary == "did" and not negation and (past := {f"{verb}d", f"{verb}ed"} & FINITE_VERBS):
        return f"{adverbs}{min(past)}{tail}"
    return f"{auxiliary} {negation} {rest}".replace("can not ", "cannot ")


def _subject_and_rest(words: list[str], auxiliary: str) -> tuple[str, str]:
    def begins_predicate(word: str) -> bool:
        if auxiliary in ("do", "does", "did"):
            return word in PLAIN_VERBS or word in ("have", "still")
        if auxiliary in ("has", "have"):
            return bool(re.fullmatch(rf"{PARTICIPLE}|{ADVERB}", word))
        return word in FINITE_VERBS or bool(re.fullmatch(rf"in|\w+ed|\w+ing|{DETERMINER}|{ADVERB}", word))

    if re.fullmatch(r"he|she|they|we|it|that|this|there", words[0], re.I):
        split = 1
    else:
        first = 2 if re.fullmatch(DETERMINER, words[0]) else 1
        split = next((at for at in range(first, len(words)) if begins_predicate(words[at])), len(words) - 1)
    return " ".join(words[:split]), " ".join(words[split:])
