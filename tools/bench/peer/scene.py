"""The invented children, questions and turns that both systems get. Nothing was trained or tuned on the questions."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from uuid import UUID

from memories.classifying import is_safety_fact
from memories.policy import normalise
from memories.vocabulary import Category
from tools.bench.peer.contender import Child, Fact, Turn
from tools.meaning.texts import Question, read_questions
from tools.training.messages import DATA, is_held_back, read_messages

# Named, so that more training text does not change the benchmark.
TEXTS = ("changes", "documents", "everyday", "hurried", "messages", "rambling")
MAX_DIAGNOSES, MAX_SAFETY_FACTS = 3, 6
EARLIER_TURNS = 5
REPLY = "Thank you for telling me. Would it help to put that in a short note for school?"


@dataclass(frozen=True)
class Asking:
    child: Child
    question: Question


class Scene:
    def __init__(self) -> None:
        self.random = random.Random(0)
        self.questions = read_questions(Path(__file__).with_name("questions.tsv"))
        messages = [message for name in TEXTS for message in read_messages(DATA / f"{name}.jsonl")]
        others = [fact for message in messages if is_held_back(message) for fact in message["facts"]]
        facts = [Fact(fact["category"], fact["fact"]) for fact in others] + [_fact(q) for q in self.questions]
        self.facts = list({normalise(fact.text): fact for fact in facts}.values())
        self.told = [
            message
            for message in messages
            if not is_held_back(message)
            and not message["asked"]
            and [fact["status"] for fact in message["facts"]] == ["current"]
        ]
        self.random.shuffle(self.told)

    def askings(self, *, children: int, size: int, each: int = 1) -> list[Asking]:
        """The questions in turn, each put for a child who has its memory among `size`."""
        askings = []
        for number in range(children):
            questions = [self.questions[(number + children * n) % len(self.questions)] for n in range(each)]
            child = self._child(size, [_fact(question) for question in questions])
            askings += [Asking(child, question) for question in questions]
        return askings

    def chats(self, *, children: int, turns: int, size: int) -> list[tuple[Child, list[Turn]]]:
        """Children whose chats are under way, with the turns that come next."""
        chats = []
        for _ in range(children):
            told = [self.told.pop() for _ in range(turns)]
            history = [_turn(message) for message in self.random.sample(self.told, EARLIER_TURNS)]
            child = self._child(size, [], history, name=told[0]["child"], pronouns=told[0]["pronouns"] or "")
            chats.append((child, [_turn(message) for message in told]))
        return chats

    def _child(
        self, size: int, needed: Sequence[Fact], history: Sequence[Turn] = (), *, name: str = "Sam", pronouns: str = ""
    ) -> Child:
        room = {"diagnosis": MAX_DIAGNOSES, "safety": MAX_SAFETY_FACTS, "other": size}
        facts: list[Fact] = []
        for fact in dict.fromkeys([*needed, *self.random.sample(self.facts, len(self.facts))]):
            if len(facts) < size and (room[kind_of(fact)] > 0 or fact in needed):
                room[kind_of(fact)] -= 1
                facts.append(fact)
        return Child(UUID(int=self.random.getrandbits(128)), name, pronouns, facts, history)


@cache
def kind_of(fact: Fact) -> str:
    """Spektra's context always holds diagnoses and safety facts, which leaves fewer places for the others."""
    return "diagnosis" if fact.category == Category.DIAGNOSIS else "safety" if is_safety_fact(fact.text) else "other"


def _fact(question: Question) -> Fact:
    return Fact(question.category, question.fact)


def _turn(message: dict) -> Turn:
    (fact,) = message["facts"]
    quote = message["text"][fact["start"] : fact["end"]]
    return Turn(message["text"], Fact(fact["category"], fact["fact"]), quote, REPLY)
