"""The format of a labelled case: one JSON object on each line of a file."""

import re
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from memories.vocabulary import Category

# Invented conversations, model-written and model-labelled.
BUNDLED = Path(__file__).with_name("cases.jsonl")


class Label(BaseModel):
    fact: str
    match: list[re.Pattern[str]]
    unless: re.Pattern[str] | None = None
    category: list[Category] = []

    def fits(self, fact: str) -> bool:
        def found(pattern: re.Pattern[str]) -> bool:
            return bool(re.search(pattern.pattern, fact, re.IGNORECASE))

        return all(map(found, self.match)) and not (self.unless and self.unless.pattern and found(self.unless))


class CaseChild(BaseModel):
    name: str
    date_of_birth: date | None = None
    pronouns: Literal["he", "she", "they", ""] = ""


class KnownFact(BaseModel):
    id: str
    category: Category
    fact: str


class CaseMessage(BaseModel):
    role: Literal["user", "assistant"]
    content: str


class CaseDocument(BaseModel):
    title: str
    text: str


class Case(BaseModel):
    id: str
    kind: str
    date: date
    child: CaseChild
    siblings: list[CaseChild] = []
    known: list[KnownFact] = []
    messages: list[CaseMessage] = []
    document: CaseDocument | None = None
    expect: list[Label]
    allow: list[Label] = []
    forbid: list[Label] = []
    retire: list[str] = []
    may_retire: list[str] = []

    @model_validator(mode="after")
    def has_one_source(self) -> Self:
        if bool(self.messages) == bool(self.document):
            raise ValueError("a case needs either messages or a document")
        return self


def load(path: Path) -> list[Case]:
    """Raises `ValueError`, naming the line and the field, if a case is malformed."""
    cases = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), start=1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            raise ValueError(": ".join([f"line {number}", *map(str, fault["loc"]), fault["msg"]])) from None
    return cases
