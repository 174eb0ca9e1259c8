"""Turns a span into a line that stands alone. Words are dropped, tidied or moved; only grammar is added."""

from memories.extraction.builtin import answers, fragments, people, references, voice
from memories.extraction.builtin.grammar import PLAIN_VERBS, YEAR_GROUP, opens_with_verb, rewrite, rules, third_person
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.spelling import as_name, written_out
from memories.extraction.types import Person
from memories.language.words import plain
from memories.vocabulary import Category

LOOK_BACK = 200  # characters

_CHATTER = rules(
    (r"^(?:(?:and|but|so|also|plus|then|now|well|oh|ok|anyway|because|though|yes|yeah|apparently|basically|just|sorry)\b(?!-)\W*|[^\w£\"]+)+", ""),
    (r"^that (?=he|she|the|his|her)", ""),
    (r"\b(?:actually|literally|basically|honestly|obviously|genuinely|absolutely|finally|bloody|apparently|definitely|officially|totally) ", ""),
    (r",? I (?:think|believe|guess)$", " (thought to be)"),
    (r"(?:[ ,]+(?:lol|though|as well|too|anyway|at least|already|these days|remember|aye|mind|eh|and|but|or|so|yes|thankfully|bless (?:him|her)|haha|x+|btw|tbh)|[\s,;:.-])+$", ""),
    (r"^([^(]*)\)$", r"\1"),
    (r"\([^)]*$", r"\g<0>)"),
    (r'^([^"]*)"([^"]*)$', r"\1\2"),
    (r"^'(.*)'$|^(.*[^s])'$", r"\1\2"),
    (r" (?=[,;:)])", ""),
)  # fmt: skip
_PLAINER = rules(
    (r"^((?:has|is|was|does) )?(?:(?:also|only just|just|now|still) )+(?!as\b)", r"\1"),
    (r"^(?:does|do) have\b", "has"),
    (r"^does (?=\w+)(?!not\b)(\w+)", lambda found: third_person(found[1]) if found[1] in PLAIN_VERBS else found[0]),
    (r"^(?:the )?family adopted (?:him|her)\b", "was adopted"),
    (r"^(?:the )?only thing (?:that |which )?(\w+s (?:him|her|them)\b.*?) is (.+)", r"\2 is the only thing that \1"),
    (r"^did have\b", "had"),
    (r"^(?:is )?(?:still )?waiting (?:for|on)\b", "awaiting"),
    (r"^got (?!.* (?:when|in|on|at|last|ago|today|yesterday|through)\b)(?!\w+ed\b|to\b|him\b|her\b)", "has "),
    (
        r"^has (?:an? )?(?!no |not |had |been |his |her |the )((?:[\w'-]+ ){0,2}[\w'-]+) diagnosis$",
        r"has a diagnosis of \1",
    ),
    (r"^is so\b(?!.* (?:that|he|she)\b)", "is very"),
    (r"(?<! for)(?<! right)(?<! by) now$", ""),
    (rf"^is (?:in )?(?={YEAR_GROUP})", "in "),
    (r"^(?:his|her|their|the) (?!(?:only|day|morning|night|same|one|other)\b)(?!own\b)(?=.)", ""),
)


def word(span: Span, child: Person, *, question: str = "", previous: str = "") -> str:
    """The wording, or nothing if the span says nothing by itself. `previous` is the wording of the span just before."""

    def tidied(text: str) -> str:
        return written_out(voice.with_pronouns(plain(text), child))

    text, earlier = tidied(span.quote), tidied(span.text[max(0, span.start - LOOK_BACK) : span.start])
    if voice.without_subject(text, child) is None and not opens_with_verb(text) and fragments.can_be_cut_to_core(span):
        text = tidied(span.core)
    topic = references.thing_in(previous) if span.status == "ended" else ""
    if question := tidied(question):
        text = answers.answered(text, question, lead_in=earlier, ended=span.status == "ended")
        topic = topic or answers.topic_of(question)
    text = voice.without_parent(references.resolved(rewrite(text, _CHATTER), topic=topic, earlier=earlier))
    if not text:
        return ""
    if span.category in (Category.SCHOOL, Category.PROFESSIONAL):
        text = as_name(text, typed_in_lower_case=span.quote.islower())
    introduction = span.category is Category.PROFESSIONAL and people.introduced(text, earlier=f"{question} {earlier}")
    text = rewrite(introduction or voice.without_subject(text, child) or fragments.completed(text, span), _PLAINER)
    if not references.substance(text):
        return ""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]
