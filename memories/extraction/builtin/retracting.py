"""Asks the tagger whether a message takes back anything that the parent has just said, and if so what."""

import re
from collections.abc import Sequence
from uuid import UUID

from memories.extraction.builtin.labels import HEADS, just_said
from memories.extraction.builtin.spans import chance, chance_from
from memories.extraction.builtin.subjects import first_name
from memories.extraction.builtin.tagger import Tagged, Tagger
from memories.extraction.types import Known, Person
from memories.language import cues
from memories.language.reading import LOOSE
from memories.language.words import plain, term_set

# Chances that the message takes anything back. Below the first, a fact is read only if a word or a number links them.
WORTH_ASKING, PLAINLY = 0.005, 0.75
# Chances that it takes back one fact. They are low: a false alarm is only a question, and a miss is a wrong memory.
TAKEN_BACK, IF_SUSPECTED = 0.2, 0.015
MOST_FACTS = 8
LONGEST = 600  # characters

_NUMBER = re.compile(r"\d")


def taken_back(recent: Sequence[Known], tagged: Tagged, child: Person, tagger: Tagger) -> frozenset[UUID]:
    text, words = tagged.text.words.text, range(len(tagged.text.words))
    if not (recent and words) or len(text) > LONGEST:
        return frozenset()

    def chance_of(fact: str) -> float:
        asked = just_said(fact, tagged.question.words.text)
        read = tagger.tag(text, child=first_name(child), pronouns=child.pronouns, asked=asked).text
        return chance_from(read.scores[:, HEADS["retracts"]].max())

    latest = sorted(recent, key=lambda memory: memory.turn or 0)[-MOST_FACTS:]
    mentioned = [memory for memory in latest if term_set(memory.fact) & term_set(text) - LOOSE]
    anything = chance(tagged.text, "retracts", words)
    may_correct = anything >= WORTH_ASKING or cues.CORRECTION.search(plain(text))
    numbered = [memory for memory in latest if _NUMBER.search(memory.fact) and _NUMBER.search(text)]
    chances = {memory: chance_of(memory.fact) for memory in (latest if may_correct else {*mentioned, *numbered})}

    suspects = set(mentioned if anything >= PLAINLY else ())
    if anything >= PLAINLY or cues.OWNS_A_SLIP.search(plain(text)):
        suspects.add(max(chances, key=chances.__getitem__))
    return frozenset(one.id for one in chances if chances[one] >= (IF_SUSPECTED if one in suspects else TAKEN_BACK))
