"""Turns a span into a line that stands alone. Words are dropped, tidied or moved; only grammar is added."""

import re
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
_EMPHASIS = one_of(
    "actually, literally, basically, honestly, obviously, therefore, absolutely, finally, bloody, apparently"
)
_CLOSING = one_of(
    """lol, lmao, obv, haha, xx+, btw, tbh, eh, aye, yes, though, as well, too, anyway, at least, already,
    these days, apparently, (?<!ever )since, thankfully, bless (?:him|her), as (?:you|we) know, (?<=EHCP )remember,
    to save (?:his|her) life, for (?:once|background), comma, full stop, (?-i:the), and, but, or, so"""
)
_CHATTER = rules(
    (rf"\b{_EMPHASIS} |(?<!not )\b(?:definitely|genuinely) ", ""),
    (rf"^(?:{_OPENING}\b(?!-| controlled| below| above)|that(?= s?he| the| his| her)|[^\w£\"])+", ""),
    (r"^.{1,30} anyway,? (?=s?he\b|him (?:has|is)\b)", ""),
    (r"(?-i:([a-hj-v])\1{2,})", r"\1\1"),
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
_KIND_OF_SCHOOL = one_of("primary, school, preschool, nursery, academy, college")
_WHAT_A_PLAN_DOES = re.compile(r"(?:names|specifies|identifies|states) (?!is|are)", re.I)
_FEELS = one_of("love, like, hate, adore, enjoy")
_CANNOT = one_of("cannot (?:stand|bear|abide|manage|do)")
_PLAINER = rules(
    (r"^(is|was) both (?!.* and )", r"\1 "),
    (r"^since then,? (?:s?he )?", ""),
    (r"^down to\b", "is down to"),
    # What was put first for emphasis goes back after its verb.
    (rf"^what s?he (?:does (?:really )?)?({_FEELS})s? (?:most )?is (.+)", r"\1s \2"),
    (rf"^a(nything(?: \w+){{1,5}}),? s?he ({_FEELS}s|{_CANNOT})$", r"\2 a\1"),
    (r"^(?:the family )?(?:has )?(?:binned|ditched) ", "no longer uses "),
    (r"\b(?-i:a (?=EHC|IEP|IDP|[aeio][a-z]{3}|un[a-hj-z]))(?!eu|once)", "an "),
    (r"^did (learn|start|pass|join|finish)\b", r"\1ed"),
    (r"^((?:loves|likes|hates|enjoys) )very much ", r"\1"),
    (r"\bso,? so\b", "very"),
    (r"\b(has|have) took\b", r"\1 taken"),
    (rf"^goes (?:in )?(?!.*\b(?:to|at|into|back)\b)(?=St |(?:[\w']+ ){{1,3}}{_KIND_OF_SCHOOL}$)", "goes to "),
    (r"^((?:has|is|was|does) )?(?:(?:also|only just|just|now|still|currently) )+(?!as\b)", r"\1"),
    (r"(?<! for)(?<! right)(?<! by) now$", ""),
    (r"^do(?:es)? have\b", "has"),
    (r"^did have\b", "had"),
    (r"^does (\w+)", lambda found: third_person(found[1]) if found[1] in PLAIN_VERBS else found[0]),
    (r"^got (?!.* (?:when|in|on|at|last|ago|today|yesterday|through)\b)(?!\w+ed\b|to\b|him\b|her\b)", "has "),
    (r"^(?:is )?(?:a?waiting (?:for|on)|awaiting)\b", "awaiting"),
    (r"^possible (?:the )?possibility of\b", "possible"),
    (r"^((?:the )?(?:parent|family)) does (wonder|think|suspect|want)\b", r"\1 \2s"),
    (r"^is (?=(?:ASD|ASC|ADHD|PDA|AuDHD)$)", "has "),
    (rf"\ban? (?={TITLE} (?-i:[A-Z]))", ""),
    (r"^(?:the )?(final|draft)(?: one)? (?=(?:has |is )?(?:arrived|came|come|here|was))", r"\1 plan "),
    (r"^is so\b(?!.* (?:that|he|she)\b)", "is very"),
    (rf"^is (?:in )?(?={YEAR_GROUP})", "in "),
    (r"^has (?:an? )?(?!not? |had |been |his |her |the )((?:\S+ ){0,2}\S+) diagnosis$", r"has a diagnosis of \1"),
    (r"^(?:the family )?(?:has )?deregistered (?:him|her)\b", "was deregistered"),
    (r"^(?:has )?diagnosed (?:him|her) (?=as|with)", "was diagnosed "),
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
    text = references.with_condition(text, setting.previous)
    return capitalised(text if setting.heading is None else paperwork.as_entry(text, span, setting.heading))


def _predicate(text: str, span: Span, child: Person, *, earlier: str) -> str:
    if span.category in (Category.SCHOOL, Category.PROFESSIONAL):
        text = as_name(text, typed_in_lower_case=span.quote.islower())
    if span.category in (Category.PROFESSIONAL, Category.PROVISION):
        role_from = earlier if span.category is Category.PROFESSIONAL else ""
        if introduction := people.introduced(text, earlier=role_from):
            return introduction
    if predicate := voice.without_subject(text, child):
        is_said_by_another = span.status == "pending" and span.category is Category.DIAGNOSIS  # "she raised ADHD"
        return references.without_speaker(predicate) if is_said_by_another else predicate
    if span.category is Category.EHCP and _WHAT_A_PLAN_DOES.match(text):
        return f"plan {text[0].lower()}{text[1:]}"
    return fragments.completed(references.without_speaker(text), span)
