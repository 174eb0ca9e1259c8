"""The last check on a wording: will someone who never saw the conversation understand it a year from now?"""

import re
from enum import IntEnum

from memories.extraction.builtin import references
from memories.extraction.builtin.grammar import is_bare_gerund, is_clause, is_verb
from memories.extraction.builtin.patterns import ADVERB, AUXILIARY, PARTICLE, PREPOSITION, one_of
from memories.extraction.builtin.spans import Span
from memories.language import cues, lexicon
from memories.language.words import any_of, term_set
from memories.vocabulary import Category


class Clarity(IntEnum):
    NONE = 0  # it means nothing by itself
    POOR = 1  # it is often true, and the parent will know what was meant
    GOOD = 2


_CUT_OFF = re.compile(
    r"(?:And|Or|But|Which|Who|Him|Them|That|This one)\b|(?:\w+ ){1,2}(?<!knows )(?<!Knows )which (?:is|was|s?he)\b"
    r"|.* (?:the|an?|and|or|because|if|when|very|their|(?<!of )his)$|(?:\w+ ){1,2}(?:for|of|to|with)$"
)
_POINTS_ELSEWHERE = re.compile(
    r".*\b(?:on that \w+|(?:his|her|the|a) \w+ one|as before|until then|over then|no \w+ there|with either)$"
    r"|(?:Is|Was) called [A-Z]|Attends Year \d|(?:Suspected|Possible)$"
)
_SAYS_IT_ENDED = re.compile(r"^(?:No|Not|Never)\b(?! a )|\w+ed\b")
_SUBJECT = re.compile(r"\b(?:s?he|they|it|people|parent|family)\b")
_UNFINISHED = re.compile(r"\b(?:s?he|they|it|parent|family) (?:gets?|is|are|has|goes)$")
_AFTER_AN_OBJECT = one_of(rf"an?, the, {PREPOSITION}, {PARTICLE}, \d+(?![:\d])")
# A verb whose object is the child cannot have the child as its subject.
_DONE_BY_NOBODY = re.compile(
    rf"(?:(?:{AUXILIARY}|{ADVERB}) )*(?P<verb>\w+) (?:him\b|her(?= {_AFTER_AN_OBJECT}\b|$))"
    r"|(?:Makes|Sends|Got|Give|Given|Allows?) her (?!own|\w+ (?:diagnosis|EHCP|plan)|EHCP|plan|statement)",
    re.I,
)
_SAYS_NOT_WHAT = re.compile(
    r"(?:Is on|On|Takes|It is|Its) [\d.]+ ?m[gl](?: (?:in the|at|a|twice a) \w+)?"
    r"|(?:Dated|Found out|Lasted)\b[\w ]{0,20}|Before that .*"
    r"|\w+ (?:(?:has|have|still) )?(?:refused|agreed|says \d+|said (?:yes|no))"
    r"|(?:Had|Has|Got) (?:the|an?) diagnosis|Awaiting (?:the )?(?:panel|letter|results?|decision|date)"
    r"|.* (?:unchanged|(?:is|are|stays?) (?:the )?same|the only thing)|\w+ (?:things|stuff)"
)
# These are nearly always said of an adult, whose name the span has lost.
_SOMEONES_GOING = re.compile(
    r"(?:Has |Is )?(?:[Pp]assed away|[Dd]ied|[Rr]etir(?:ed|ing)|[Rr]esigned|[Oo]n maternity)\b"
    r"|(?:Has )?[Ll]eft (?:in|at|on) (?:\w+ ){0,2}\d{4}$|(?:Has )?[Ll]eft (?:in|at|on|last) (?:the )?\w+$"
)
_AN_ERRAND = re.compile(r"(?:Has )?(?:Rang|Phoned|Emailed|Chased|On hold to)\b", re.I)  # the parent's own
_HOW_THE_CHILD_IS = (Category.BEHAVIOUR, Category.PREFERENCE)
_SOMEONES_WORD = any_of(
    "said, thinks, thought, reckons, mentioned, wondered, has (?:decided|concluded), is (?:referring|offering)"
)
_HOLDS_A_POST = re.compile(r"Is (?:doing|covering|the|the new|acting) (?:SEND?CO|ALNCo|head\w*|caseworker)$", re.I)
_COMPARISON = one_of("Worse, Better, Easier, Harder, Fine, Same")
# Openings that need no verb after them, and the shapes of a form's entry.
_NEEDS_NO_VERB = re.compile(r"(?:In|On|At|Under|Awaiting|Possible|Suspected|No|Never)\b|.*[:(]")
_OPENS_WITH_A_PLURAL = re.compile(rf"\w+s (?:and(?! \w+s )|being|still|of|{AUXILIARY})\b")
_DATED_OR_COUNTED = re.compile(rf"(?:{PREPOSITION}|\wed) .*\d|\d.* {PREPOSITION} ")


def clarity_of(fact: str, span: Span, *, in_a_chat: bool = True) -> Clarity:
    if references.dangles(fact) or _is_a_scrap(fact, span):
        return Clarity.NONE
    if not in_a_chat:
        return Clarity.GOOD if _is_an_entry(fact, span) else Clarity.POOR
    lacks_a_part = _lacks_a_subject(fact, span) or _lacks_a_verb(fact, span) or _is_unfinished(fact)
    return Clarity.POOR if lacks_a_part or references.may_dangle(fact) else Clarity.GOOD


def _is_a_scrap(fact: str, span: Span) -> bool:
    """Whether this is something like "Swimming" or "If he is tired"."""
    if re.match(r"(?:If|When) ", fact) and "," not in fact:
        return len(_SUBJECT.findall(fact)) < 2 and len(fact.split()) < 12
    if span.text.endswith("which ", 0, span.start) and len(fact.split()) <= 3:
        return True  # the object of "which [he cannot bear]" came before
    if _SOMEONES_GOING.match(fact) or _AN_ERRAND.match(fact):
        return True
    if _CUT_OFF.match(fact) or _POINTS_ELSEWHERE.match(fact) or not references.substance(fact):
        return True
    if span.status == "ended" and not (is_clause(fact) or _SAYS_IT_ENDED.search(fact) or cues.ENDED.search(fact)):
        return True  # an ending retires a memory, so it must be in the words and not only in the tagger's status
    is_slight = span.category is Category.PROFESSIONAL or len(references.substance(fact)) < 2
    return is_slight and not is_clause(fact) and not re.match(r"No|In |On |At |Under|Awaiting|Possible", fact)


def _lacks_a_subject(fact: str, span: Span) -> bool:
    """As in "Held him back", "Worse when he is rushed" and "They want her to drop drama"."""
    done = _DONE_BY_NOBODY.match(fact)
    if done and (not done["verb"] or is_verb(done["verb"].lower()) or references.is_a_verb_form(done["verb"])):
        return True
    if _HOLDS_A_POST.match(fact):
        return True
    if _SOMEONES_WORD.match(fact) and span.category not in _HOW_THE_CHILD_IS:
        return True
    is_anyone = fact.startswith("They ") and span.category not in (Category.EHCP, Category.DIAGNOSIS)
    return is_anyone or bool(re.match(rf"(?:It is )?{_COMPARISON} (?:when|if|to|in|at)\b", fact, re.I))


def _is_unfinished(fact: str) -> bool:
    """As in "Diagnosed in June" (with what?), "Is on 2mg" and "If he is given a choice he gets"."""
    if _SAYS_NOT_WHAT.fullmatch(fact) or (references.DIAGNOSED_WHEN.match(fact) and not _names_a_condition(fact)):
        return True
    is_conditional = re.match(r"(?:If|When) ", fact)
    return bool(is_conditional and (_UNFINISHED.search(fact) or ("," not in fact and len(_SUBJECT.findall(fact)) < 2)))


def _lacks_a_verb(fact: str, span: Span) -> bool:
    """As in "Making beats on his laptop" and "ADHD assessment"."""
    if is_bare_gerund(fact):
        return True
    if is_clause(fact) or _NEEDS_NO_VERB.match(fact):
        return False
    if _OPENS_WITH_A_PLURAL.match(fact):
        return True
    says_how_it_stands = (
        cues.is_pending(fact, Category.PROVISION) or cues.SUSPECTED.search(fact) or cues.ENDED.search(fact)
    )
    is_a_diagnosis = span.category is Category.DIAGNOSIS and span.status == "current" and _names_a_condition(fact)
    return not (_may_hold_a_verb(fact) or says_how_it_stands or is_a_diagnosis or _DATED_OR_COUNTED.search(fact))


def _may_hold_a_verb(fact: str) -> bool:
    """The lists of verbs are short, so an ending will do."""
    return any(map(is_clause, fact.split())) or bool(re.match(r"(?!Mrs)\w+[^s]s\b|(?:\w+ )?\w+ed\b", fact))


def _is_an_entry(fact: str, span: Span) -> bool:
    """A document's lists and tables are terse by nature, and are held to less."""
    is_plain = span.category in (Category.DIAGNOSIS, Category.EHCP, Category.HISTORY) or span.status != "current"
    has_a_shape = is_clause(fact) or _NEEDS_NO_VERB.match(fact) or re.search(r"\d", fact)
    return bool(is_plain or has_a_shape or _may_hold_a_verb(fact))


def _names_a_condition(fact: str) -> bool:
    return bool(term_set(fact) & lexicon.CONDITIONS.keys())
