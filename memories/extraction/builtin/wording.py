"""Turns a span into a line that stands alone. Words are dropped, tidied or moved; only grammar is added."""

from dataclasses import dataclass

from memories.extraction.builtin import answers, fragments, paperwork, people, questions, references, voice
from memories.extraction.builtin.grammar import PLAIN_VERBS, capitalised, opens_with_verb, third_person
from memories.extraction.builtin.patterns import TITLE, YEAR_GROUP, one_of, rewrite, rules
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.spelling import as_name, written_out
from memories.extraction.types import Person
from memories.language.words import plain
from memories.vocabulary import Category

LOOK_BACK = 200  # characters

_OPENING = one_of("and, but, so, also, plus, then, now, well, oh, ok, anyway, because, though, yes, yeah, just, sorry")
_EMPHASIS = one_of("actually, literally, basically, honestly, obviously, absolutely, finally, bloody, apparently")
_CLOSING = one_of(
    """lol, lmao, obv, haha, xx+, btw, tbh, eh, aye, yes, though, as well, too, anyway, at least, already,
    these days, apparently, (?<!ever )since, thankfully, bless (?:him|her), and, but, or, so"""
)
_CHATTER = rules(
    (rf"\b{_EMPHASIS} |(?<!not )\b(?:definitely|genuinely) ", ""),
    (rf"^(?:{_OPENING}\b(?!-| controlled| below| above)|that(?= s?he| the| his| her)|[^\w£\"])+", ""),
    (r",? I (?:think|believe|guess)$", " (thought to be)"),
    (rf"(?: {_CLOSING}|[\s,;:.-])+$", ""),
    (r" (?=[,;:)])", ""),
    (r"(?<=[a-z]{3})\. \S+(?: \S+)?$", ""),
    # A span may have cut a pair of brackets or quotation marks in two.
    (r"^([^(]*)\)$", r"\1"),
    (r"\([^)]*$", r"\g<0>)"),
    (r'^([^"]*)"([^"]*)$', r"\1\2"),
    (r"^([^']*) '([^']*)$", r"\1 \2"),
    (r"(?<!s)'$(?<! ')", lambda found: "'" * (" '" in found.string)),
)
_PLAINER = rules(
    (r"^((?:has|is|was|does) )?(?:(?:also|only just|just|now|still|currently) )+(?!as\b)", r"\1"),
    (r"(?<! for)(?<! right)(?<! by) now$", ""),
    (r"^do(?:es)? have\b", "has"),
    (r"^did have\b", "had"),
    (r"^does (\w+)", lambda found: third_person(found[1]) if found[1] in PLAIN_VERBS else found[0]),
    (r"^got (?!.* (?:when|in|on|at|last|ago|today|yesterday|through)\b)(?!\w+ed\b|to\b|him\b|her\b)", "has "),
    (r"^(?:is )?(?:waiting (?:for|on)|awaiting)\b", "awaiting"),
    (r"^is (?=(?:ASD|ASC|ADHD|PDA|AuDHD)$)", "has "),
    (rf"\ban? (?={TITLE} (?-i:[A-Z]))", ""),
    (r"^(?:the )?(final|draft)(?: one)? (?=(?:has |is )?(?:arrived|came|come|here|was))", r"\1 plan "),
    (r"^is so\b(?!.* (?:that|he|she)\b)", "is very"),
    (rf"^is (?:in )?(?={YEAR_GROUP})", "in "),
    (r"^has (?:an? )?(?!not? |had |been |his |her |the )((?:\S+ ){0,2}\S+) diagnosis$", r"has a diagnosis of \1"),
    (r"^(?:the family )?(?:has )?deregistered (?:him|her)\b", "was deregistered"),
    (r"^the family adopted (?:him|her)\b", "was adopted"),
    (r"^(?:the )?only thing (?:that |which )?(\w+s (?:him|her|them)\b.*?) is (.+)", r"\2 is the only thing that \1"),
    (r"^(?:his|her|their|the) (?!(?:own|only|thing|\w+est|day|morning|night|same|one|other)\b)", ""),
)


@dataclass(frozen=True)
class Setting:
    """What a span's words may lean on."""

    child: Person
    question: str = ""  # what the assistant asked
    previous: str = ""  # the wording of the span just before
    governing: str = ""  # words before a list, such as "Plan says", if the span is a later item
    heading: str | None = None  # None in a chat


def word(span: Span, setting: Setting) -> str:
    """The wording, or nothing if the span says nothing by itself."""
    child = setting.child

    def tidied(text: str) -> str:
        return written_out(voice.with_pronouns(plain(text), child))

    text, earlier = tidied(span.quote), tidied(span.text[max(0, span.start - LOOK_BACK) : span.start])
    if setting.governing:
        return f"{setting.governing} {voice.without_parent(rewrite(text, _CHATTER))}"
    if voice.without_subject(text, child) is None and not opens_with_verb(text):
        text = tidied(fragments.without_lead_in(span))
    topic = references.thing_in(setting.previous) if span.status == "ended" else ""
    if question := questions.plainly(tidied(setting.question.replace("? ", " and "))):
        text = answers.answered(text, question, lead_in=earlier, ended=span.status == "ended")
        topic = topic or questions.topic_of(question)
    text = rewrite(text, _CHATTER)
    if setting.heading is not None:
        text = paperwork.in_third_person(text, span, child, setting.heading)
    text = voice.without_parent(references.resolved(text, topic=topic, earlier=earlier))
    if not references.substance(text):
        return ""
    text = rewrite(_predicate(text, span, child, earlier=f"{question} {earlier}"), _PLAINER)
    return capitalised(text if setting.heading is None else paperwork.as_entry(text, span, setting.heading))


def _predicate(text: str, span: Span, child: Person, *, earlier: str) -> str:
    if span.category in (Category.SCHOOL, Category.PROFESSIONAL):
        text = as_name(text, typed_in_lower_case=span.quote.islower())
    if span.category in (Category.PROFESSIONAL, Category.PROVISION):
        role_from = earlier if span.category is Category.PROFESSIONAL else ""
        if introduction := people.introduced(text, earlier=role_from):
            return introduction
    return voice.without_subject(text, child) or fragments.completed(references.without_speaker(text), span)
