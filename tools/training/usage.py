"""Notes how the training text uses words: how each is capitalised, and which are verbs."""

import json
import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from memories.extraction.builtin.tagger import WORD
from tools.training.messages import Message

AGREEMENT = 0.8


def usual_spellings(sentences: list[list[str]]) -> list[str]:
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for before, word in pairwise(["", *sentence]):
            opens_sentence, continues_name = not before, before.istitle() and before != sentence[0]
            if not (word.istitle() and (opens_sentence or continues_name)):
                forms[word.lower()][word] += 1
    usual = ((*counts.most_common(1)[0], counts.total()) for counts in forms.values())
    return sorted(
        form for form, count, total in usual if count >= AGREEMENT * total and (total > 3 or not form.istitle())
    )


def words_after(cues: str, text: str) -> Counter[str]:
    return Counter(re.findall(rf"\b(?:{cues}) (?:(?:\w+ly|just|still|also|always|never|often|now) )?([a-z]+)\b", text))


def write_usage(messages: list[Message], weights: Path) -> None:
    facts = [fact["fact"] for message in messages for fact in message["facts"]]
    careful = [message["text"] for message in messages if message["text"][0].isupper()]
    sentences = [WORD.findall(part) for text in facts + careful for part in re.split(r"[.!?:;\n]", text)]
    text = "\n".join([*facts, *(message["text"] for message in messages)]).lower()
    openings = Counter(fact.split()[0].lower() for fact in facts)

    # A word is a verb where it follows a subject, or opens a wording, more often than it follows "the" or "his".
    as_noun = words_after("the|a|an|his|my|our|their|of|with|for|no|some", text)
    as_plain = words_after(
        "cannot|can't|cant|won't|wont|doesn't|doesnt|does not|will|didn't|would|should|to|i|we", text
    )
    as_finite = words_after("he|she|who|we|they|it|school|has|have", text) + openings
    after_subject = words_after("he|she", text)
    finite = {
        word
        for word, count in as_finite.items()
        if re.fullmatch("[a-z]{2,}(?:[^siu]s|sses|[^e]ed)", word) and count > as_noun[word] / 2
        if word.endswith("ed") or after_subject[word] or (openings[word] and word[:-1] in as_plain)
    }
    plain = {
        word
        for word, count in as_plain.items()
        if count > as_noun[word] / 2 and {f"{word}s", f"{word}es", f"{word}d", f"{word}ed", f"{word[:-1]}ies"} & finite
    }
    after_is, after_has = words_after("is|was|are|be|being|been", text), words_after("has|have|had", text)
    passives = [
        word
        for word, count in after_is.items()
        if word.endswith(("ed", "told", "sent", "fed")) and count > after_has[word]
    ]
    after_very = words_after("is|was|very|so|really|too|quite|she's|he's|shes|hes", text)
    adjectives = [word for word, count in after_very.items() if count > max(as_noun[word], after_has[word])]
    usage = {
        "adjectives": sorted(adjectives),
        "passives": sorted(passives),
        "spellings": usual_spellings([sentence for sentence in sentences if sentence]),
        "finite_verbs": sorted(finite),
        "plain_verbs": sorted(plain),
    }
    (weights / "usage.json").write_text(json.dumps(usage, separators=(",", ":")), "utf-8")
