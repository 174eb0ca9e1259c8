"""Joins a short answer to the assistant's question: "Who is the SENCO?" and "Mrs Okoro" make one statement."""

import re
from collections.abc import Callable

from memories.extraction.builtin.grammar import is_clause, is_phrase, lowered, third_person
from memories.extraction.builtin.patterns import (
    ADVERB,
    AUXILIARY,
    CIRCUMSTANCE,
    DETERMINER,
    NUMBER,
    PREPOSITION,
    one_of,
)
from memories.extraction.builtin.questions import CHILD, WH_WORD, as_statement, topic_of
from memories.extraction.builtin.references import substance
from memories.language import cues
from memories.language.words import term_set

_YES = one_of(
    r"""yes, yeah, yea, yep, yup, yh, aye, correct, that is right, afraid so,
    (?:definitely|absolutely|massively|totally|very(?: much)?(?: so)?)(?=\W*$)"""
)
_NO = one_of("no, nope, naw, nah, not yet, not any ?more, not really, never, (?<=ly )not, none")
_ECHO = rf"(?:s?he|they|it|we|I|there) (?:{ADVERB} )?{AUXILIARY}(?P<denied> not)?(?: one| now| yet)?"
_VERDICT = re.compile(
    rf"(?:(?:oh|ah|um|well|god|sadly|unfortunately)\W+)*(?:(?P<yes>(?:{_YES}\b\W*)+)|(?P<no>(?:{_NO}\b\W*)+))?"
    rf"(?P<echo>{_ECHO}(?=$|[,.;]| -| since| {_YES}))?\W*(?:{_YES}\b\W*)?",
    re.I,
)
_WHICH_ALLERGIES = re.compile(r"(?:^|have |got )(?:any )?(?:\w+ )?allergies\W*$|allergic to(?: anything)?\W*$", re.I)


def answered(answer: str, question: str, *, lead_in: str, ended: bool) -> str:
    """The answer as a statement, or else as it was, less its "yes" or "no". `lead_in` is what came before it."""
    verdict = _VERDICT.match(f"{lead_in} {answer}".strip())
    if not answer or not verdict or verdict.end() < len(lead_in.strip(" ,.-")):
        return answer
    rest = verdict.string[verdict.end() :]
    if _WHICH_ALLERGIES.search(question) and not verdict["no"] and substance(rest) and is_phrase(rest):
        return rest if "allerg" in rest else f"he is allergic to {lowered(re.sub('^(?:just|only) ', '', rest))}"
    if re.match(rf"{WH_WORD}\b", question, re.I):
        return answer if is_clause(answer) else _filled_in(question, answer)
    if not (verdict["no"] or verdict["denied"]):
        return _after_yes(question, rest, said_yes=bool(verdict["yes"] or verdict["echo"]))
    if rest and not is_clause(rest) and re.match(r"(?:no|never) (?!just|only)\w", answer, re.I):
        return answer  # "no EHCP" is not "no, EHCP"
    statement = as_statement(question, "no longer" if ended and re.search(r"\bstill\b", question) else "not")
    if not rest:
        return f"{statement} yet" if statement and "not yet" in verdict[0].lower() else statement
    says_what_ended = term_set(rest) & term_set(topic_of(question))  # "no, the funding ran out" does not
    return statement if statement and ((ended and not says_what_ended) or not substance(rest)) else rest


def _after_yes(question: str, rest: str, *, said_yes: bool) -> str:
    statement = as_statement(question)
    if not statement or not rest:
        return rest or statement
    if cues.SUSPECTED.search(rest) or (is_clause(rest) and (substance(rest) or not said_yes)):
        return rest
    if is_clause(rest):
        return statement
    if CIRCUMSTANCE.match(rest):
        return f"{statement} {lowered(rest)}"
    return f"{statement} ({lowered(rest)})" if said_yes or re.fullmatch(NUMBER, rest) else rest


def _filled_in(question: str, answer: str) -> str:
    """The question with the answer in the place of its "who", "when" or "how many"."""
    for form, fill in _FORMS:
        if asked := re.fullmatch(form, question, re.I):
            return fill(asked, lowered(answer) if CIRCUMSTANCE.match(answer) else answer) or answer
    return answer


def _amount(asked: re.Match[str], answer: str) -> str:
    amount = f"{answer} {asked['unit']}" if re.fullmatch(rf"(?:\w+ )?{NUMBER}", answer) else answer
    if asked["of"] not in amount:
        amount += asked["of"]
    subject, verb, rest = [*as_statement(asked["clause"]).split(" ", 2), "", ""][:3]
    is_object = not re.fullmatch(r"is|are|was", verb) and not re.match(r"been|had", rest)
    return verb and (f"{subject} {verb} {amount} {rest}" if is_object else f"{subject} {verb} {rest} {amount}")


def _circumstance(asked: re.Match[str], answer: str) -> str:
    statement = as_statement(asked["clause"])
    return statement and f"{statement} {_timed(answer) if asked[0].lower().startswith('when') else answer}"


def _means(asked: re.Match[str], answer: str) -> str:
    is_a_tool = "communicate" in asked[0] and not re.match(r"\w+ing\b", answer)
    preposition = "" if re.match(rf"{PREPOSITION}\b", answer) else "with" if is_a_tool else "by"
    return f"{as_statement(asked['clause'])} {preposition} {lowered(answer)}"


def _timed(when: str) -> str:
    if CIRCUMSTANCE.match(when) or when.endswith("ago"):
        return when
    return f"on {when}" if re.match(r"(?:the )?\d{1,2}(?!\d)|.*day", when) else f"in {when}"


_CLAUSE = rf"(?P<clause>{AUXILIARY} {CHILD} .+)"
_FORMS: tuple[tuple[str, Callable[[re.Match[str], str], str]], ...] = (
    (
        r"wh\w+ (?:school )?year\b.*",
        lambda _, answer: f"he is in Year {answer}" if re.fullmatch(NUMBER, answer) else "",
    ),
    (rf"(?:when|what date) (is|was) ({DETERMINER} .+)", lambda asked, when: f"{asked[2]} {asked[1]} {_timed(when)}"),
    (rf"who (is|was) ({DETERMINER} .+)", lambda asked, answer: f"{asked[2]} {asked[1]} {answer}"),
    (rf"how (?:many|much) (?P<unit>\w+)(?P<of>.*?) {_CLAUSE}", _amount),
    (rf"(?:when|where|how often|how long) {_CLAUSE}", _circumstance),
    (rf"how (?P<clause>does {CHILD} (?:communicate|get to \w+|get around|travel))", _means),
    (r"what (?:\w+ )?(?:triggers|sets)\b.*", lambda _, answer: f"triggered by {lowered(answer)}"),
    (r"what (?:\w+ly )?((?:helps|calms|upsets|works|motivates)\b.*)", lambda asked, answer: f"{answer} {asked[1]}"),
    (
        rf"wh\w+(?: \w+)? does {CHILD} (?!do\b)(\w+)((?: to| for| with)?)(.*)",
        lambda asked, answer: (
            ""
            if re.match(r"(?i)when|if", answer)
            else f"he {third_person(asked[1])}{asked[2]} {lowered(answer)}{asked[3]}"
        ),
    ),
    (r"wh\w+ \w+ ((?:is|was) \w+ed\b.*)", lambda asked, answer: f"{answer} {asked[1]}"),
)
