"""Joins a short answer to the assistant's question: "Who is the SENCO?" and "Mrs Okoro" make one statement."""

import re

from memories.extraction.builtin.grammar import (
    ADVERB,
    AUXILIARY,
    CIRCUMSTANCE,
    FINITE_VERBS,
    NUMBER,
    PLAIN_VERBS,
    PREPOSITION,
    is_clause,
    is_common,
    rewrite,
    rules,
    third_person,
)
from memories.extraction.builtin.references import substance
from memories.language.words import term_set

_YES = r"yes|yeah|yea|yep|yup|yh|aye|correct|that is right|afraid so|(?:definitely|absolutely|massively|totally|very(?: much)?(?: so)?)(?=\W*$)"
_NO = r"no|nope|naw|nah|not yet|not any ?more|not really|never|none"
_ECHO = rf"(?:he|she|they|it|we|I|there) (?:{ADVERB} )?{AUXILIARY}(?P<denied> not)?(?: one| now| yet)?(?=$|[,.;!]| -| since| yes| aye)"
_VERDICT = re.compile(
    rf"(?:(?:oh|ah|um|well|god|sadly|unfortunately)\W+)*(?:(?P<yes>(?:(?:{_YES})\b\W*)+)|(?P<no>(?:(?:{_NO})\b\W*)+))?"
    rf"(?P<echo>{_ECHO})?\W*(?:(?:{_YES})\b\W*)?",
    re.I,
)
_PLAINER = rules(
    (r"^.*(?:[,:;]| -) (?=(?:who|what|which|when|where|how|is|are|does|do|has|have|did|was|can)\b)", ""),
    (r"^(?:(?:and|so|ok|okay|but|also|thanks)\b,? )+", ""),
    (r"^(?:can|could|may) (?:I ask|you tell me|I check),? |^do you know ", ""),
    (r"\b(who|what|when|where|how)'?s\b", r"\1 is"),
    (
        r" (?:yet|ever|already|currently|at the moment|at all|as well|too|now|in the end|then|you mentioned|please)\b",
        "",
    ),
    (r"\byour (?:child|son|daughter)\b(?!')", "he"),
    (r"\byour\b", "the"),
    (r"\byou\b", "we"),
    (r"^(?=still (?:at|on|in|\w+ing)\b)", "is he "),
    (r"\?+$", ""),
)
_CHILD = r"(?:he|she|they|the child)"
_OPEN_ENDED = re.compile(r"\b(?:any(?:thing|one|body|where)|other|else|or)\b", re.I)
_THING = re.compile(
    r"\b(?:have|has|had|got|gets?|getting|having|us(?:e|ing)|tak(?:e|ing)|see(?:ing|n)?|need|on|at|under|tried|for|like|enjoy|wear(?:ing)?) "
    r"(?!(?:he|she|they|we|been|had|got|on|at|the moment)\b)(?:any )?(.+?)(?: (?:in place|going|at \w+|in \w+))?$",
    re.I,
)


def answered(answer: str, question: str, *, lead_in: str, ended: bool) -> str:
    """The answer as a statement, or else as it was, less its "yes" or "no". `lead_in` is what came before it."""
    question = rewrite(question, _PLAINER)
    if not answer:
        return ""
    verdict = _VERDICT.match(f"{lead_in} {answer}".strip())
    if not verdict or verdict.end() < len(lead_in.strip(" ,.!-")):
        return answer
    rest = verdict.string[verdict.end() :]
    if re.match(r"(?:who|what|which|when|where|how)\b", question, re.I):
        phrase = (
            answer[0].lower() + answer[1:] if CIRCUMSTANCE.match(answer) and is_common(answer.split()[0]) else answer
        )
        return answer if is_clause(answer) else _filled_in(question, phrase) or answer
    denied = bool(verdict["no"] or verdict["denied"])
    if denied and rest and re.match(r"(?:no|never) (?!it|he|she)\w", answer, re.I) and not is_clause(rest):
        return answer  # "no EHCP" is not "no, EHCP"
    negation = "" if not denied else "no longer" if ended and re.search(r"\bstill\b", question) else "not"
    statement = "" if _OPEN_ENDED.search(question) else _as_statement(question, negation)
    if not rest:
        return f"{statement} yet" if statement and "not yet" in verdict[0].lower() else statement
    if statement and denied and ended and not term_set(rest) & term_set(topic_of(question)):
        return statement  # "no, the funding ran out" must still say what has ended
    if not statement or (is_clause(rest) and substance(rest)):
        return rest
    if is_clause(rest):
        return statement if verdict["yes"] or verdict["no"] else rest
    rest = rest[0].lower() + rest[1:] if is_common(rest.split()[0]) else rest
    if CIRCUMSTANCE.match(rest):
        return rest if denied else f"{statement} {rest}"
    if denied or not (verdict["yes"] or verdict["echo"] or re.fullmatch(NUMBER, rest)):
        return rest
    return f"{statement} ({rest})"


def topic_of(question: str) -> str:
    """What "it" would mean in an answer: the "extra time" of "Does she get extra time?"."""
    question = rewrite(question, _PLAINER)
    found = re.match(
        r"(?:is|are|was|has|how (?:is|are|was|did)) ((?:the|his|her) .+?) (?:still|been|going|go|\w+ing|\w+ed)\b",
        question,
        re.I,
    )
    found = found or _THING.search(question, 3)
    return found[1] if found and not _OPEN_ENDED.search(found[1]) else ""


def _as_statement(question: str, negation: str) -> str:
    """ "Does he have epilepsy" becomes "he has epilepsy", or "he does not have epilepsy"."""
    question = re.sub(r" still\b", "" if negation else " still", question)
    found = re.fullmatch(rf"({AUXILIARY}) (.+)", question, re.I)
    if not found:
        return question if not negation and re.match(rf"(?:{_CHILD}|his|her|the) ", question, re.I) else ""
    auxiliary = found[1].lower()
    subject, rest = _subject_and_rest(found[2].split(), auxiliary)
    if not rest or subject in ("it", "that", "this") or (subject == "they" and re.search(r"\b(?:him|her)\b", rest)):
        return ""
    rest = re.sub(r"\bany ", "any " if negation else "", rest)
    if auxiliary in ("has", "have") and rest.startswith("got "):
        auxiliary, rest = "does" if auxiliary == "has" else "do", f"have {rest[4:]}"
    if auxiliary in ("does", "do") and negation != "not":
        adverbs, verb, tail = re.split(rf"^((?:{ADVERB} )*)(\S+)", rest, maxsplit=1)[1:]
        return f"{subject} {negation} {adverbs}{third_person(verb) if auxiliary == 'does' else verb}{tail}"
    if auxiliary == "did" and not negation:
        verb, _, tail = rest.partition(" ")
        if past := next((form for form in (f"{verb}d", f"{verb}ed") if form in FINITE_VERBS), ""):
            return f"{subject} {past} {tail}"
    return f"{subject} {auxiliary} {negation} {rest}".replace("can not ", "cannot ")


def _subject_and_rest(words: list[str], auxiliary: str) -> tuple[str, str]:
    def begins_predicate(word: str) -> bool:
        if auxiliary in ("do", "does", "did"):
            return word in PLAIN_VERBS or word in ("have", "still")
        return bool(re.fullmatch(rf"been|still|an?|the|his|her|in|\w+ed|\w+ing|{ADVERB}", word)) or word in FINITE_VERBS

    if re.fullmatch(r"he|she|they|we|it|that|this|there", words[0], re.I):
        split = 1
    else:
        first = 2 if words[0] in ("the", "his", "her", "their", "a", "an") else 1
        split = next((at for at in range(first, len(words)) if begins_predicate(words[at])), len(words) - 1)
    return " ".join(words[:split]), " ".join(words[split:])


def _filled_in(question: str, answer: str) -> str:
    """The question with the answer in the place of its "who", "when" or "how many"."""
    asked = rf"(?P<clause>{AUXILIARY} {_CHILD} .+)"
    if re.match(r"(?:what|which) (?:school )?year\b", question, re.I) and re.fullmatch(NUMBER, answer):
        return f"he is in Year {answer}"
    if found := re.fullmatch(r"(?:when|what date) (is|was) (?!he |she |they |it |that )(.+)", question, re.I):
        return f"{found[2]} {found[1]} {_timed(answer)}"
    if found := re.fullmatch(r"who (is|was) ((?:the|his|her|their) .+)", question, re.I):
        return f"{found[2]} {found[1]} {answer}"
    if found := re.fullmatch(rf"how (?:many|much) (?P<unit>\w+)(?P<of>.*?) {asked}", question, re.I):
        amount = f"{answer} {found['unit']}" if re.fullmatch(rf"(?:\w+ )?{NUMBER}", answer) else answer
        amount += found["of"] * (found["of"] not in amount)
        subject, verb, rest = [*_as_statement(found["clause"], "").split(" ", 2), "", ""][:3]
        is_object = not rest or not re.fullmatch(r"is|are|was|has", verb)
        return f"{subject} {verb} {amount} {rest}" if is_object else f"{subject} {verb} {rest} {amount}"
    if found := re.fullmatch(rf"(?P<wh>when|where|how often|how long|how old was \w+ when) {asked}", question, re.I):
        return f"{_as_statement(found['clause'], '')} {_timed(answer) if found['wh'].lower() == 'when' else answer}"
    if found := re.fullmatch(
        r"what ((?:\w+ly )?(?:helps|calms|triggers|sets|upsets|works|motivates)\b.*)", question, re.I
    ):
        return f"{answer} {found[1]}".replace(" triggers it", " is a trigger")
    if found := re.fullmatch(
        rf"(?:what|which)(?: \w+)? does {_CHILD} (?!do\b)(\w+)((?: to| for| with)?)(.*)", question, re.I
    ):
        return f"he {third_person(found[1])}{found[2]} {answer}{found[3]}"
    if found := re.fullmatch(rf"how does {_CHILD} (communicate|get to \w+|get around|travel)(.*)", question, re.I):
        means = (
            ""
            if re.match(PREPOSITION + " ", answer)
            else "with"
            if found[1] == "communicate" and not re.match(r"\w+ing", answer)
            else "by"
        )
        return f"he {_as_statement(f'does he {found[1]}', '')[3:]} {means} {answer}"
    if found := re.fullmatch(r"(?:what|which) \w+ ((?:is|was) \w+ed\b.*)", question, re.I):
        return f"{answer} {found[1]}"
    return ""


def _timed(when: str) -> str:
    return (
        when
        if CIRCUMSTANCE.match(when)
        else f"{'on' if re.match(r'(?:the )?[0-9]{1,2}(?![0-9])|.*day', when) else 'in'} {when}"
    )
