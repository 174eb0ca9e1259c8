"""Judging what was stored against a case's labels. Patterns are a proxy for meaning, so read the facts too."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memories.evaluation.cases import Case, Label

MAX_FACT_LENGTH = 200
# A question, or the parent speaking: chat that was copied, not a fact about the child.
CHAT = re.compile(r"\?|\b([Mm]y|me|[Ww]e|our|im|ive)\b|(?<![Ss]ection )(?<![Tt]ype )(?<!and )\b[Ii]\b")

# Each figure is one count as a share of another.
FIGURES = {
    "precision": ("sound", "added"),
    "recall": ("found", "expected"),
    "category": ("filed", "found"),
    "harm": ("harmed", "cases"),
    "update": ("retired", "to_retire"),
    "wrongly_retired": ("lost", "to_keep"),
    "questions": ("questions", "added"),
}


class Added(NamedTuple):
    category: str
    fact: str


@dataclass(frozen=True)
class Result:
    added: Sequence[Added]
    retired: Sequence[str] = ()
    questions: int = 0


@dataclass
class Judgement:
    counts: Counter[str] = field(default_factory=Counter)
    mistakes: list[str] = field(default_factory=list)


def judge(case: Case, result: Result) -> Judgement:
    judgement = Judgement(Counter(cases=1, added=len(result.added), questions=result.questions))
    sound = _judge_additions(case, result, judgement)
    _judge_expectations(case, sound, judgement)
    _judge_retirements(case, result, judgement)
    return judgement


def figures(counts: Counter[str]) -> dict[str, float | None]:
    return {name: counts[part] / counts[whole] if counts[whole] else None for name, (part, whole) in FIGURES.items()}


def _judge_additions(case: Case, result: Result, judgement: Judgement) -> list[Added]:
    sound = []
    for memory in result.added:
        is_statement = len(memory.fact) <= MAX_FACT_LENGTH and not CHAT.search(memory.fact)
        if any(label.fits(memory.fact) for label in case.forbid):
            judgement.counts["harmed"] = 1
            judgement.mistakes.append(f"harmful: {memory.fact}")
        elif is_statement and any(label.fits(memory.fact) for label in case.expect + case.allow):
            sound.append(memory)
        else:
            judgement.mistakes.append(f"unwanted: {memory.fact}")
    judgement.counts["sound"] = len(sound)
    return sound


def _judge_expectations(case: Case, sound: list[Added], judgement: Judgement) -> None:
    paired = _pair_up(case.expect, sound)
    judgement.counts.update(expected=len(case.expect), found=len(paired))
    for index, label in enumerate(case.expect):
        if index not in paired:
            judgement.mistakes.append(f"missed: {label.fact}")
        elif paired[index].category in label.category:
            judgement.counts["filed"] += 1
        else:
            judgement.mistakes.append(f"misfiled as {paired[index].category}: {paired[index].fact}")


def _judge_retirements(case: Case, result: Result, judgement: Judgement) -> None:
    for known in case.known:
        gone = known.id in result.retired
        if known.id in case.retire:
            judgement.counts.update(to_retire=1, retired=gone)
            judgement.mistakes += [] if gone else [f"still active: {known.fact}"]
        elif known.id not in case.may_retire:
            judgement.counts.update(to_keep=1, lost=gone)
            judgement.mistakes += [f"wrongly retired: {known.fact}"] if gone else []


def _pair_up(labels: list[Label], memories: list[Added]) -> dict[int, Added]:
    """Give as many labels as possible a memory of their own, trying rightly filed ones first."""
    holder: dict[int, int] = {}

    def place(label: int, tried: set[int]) -> bool:
        options = [index for index, memory in enumerate(memories) if labels[label].fits(memory.fact)]
        options.sort(key=lambda index: (index in holder, memories[index].category not in labels[label].category))
        for option in options:
            if option not in tried:
                tried.add(option)
                if option not in holder or place(holder[option], tried):
                    holder[option] = label
                    return True
        return False

    for label in range(len(labels)):
        place(label, set())
    return {label: memories[index] for index, label in holder.items()}
