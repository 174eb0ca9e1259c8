"""What passes between the steps of extraction. Nothing here touches the database."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, Literal, NamedTuple, Protocol
from uuid import UUID

from memories.vocabulary import CandidateCategory, Category, ContentType, Doubt, ExtractedType, Refusal, Status

ONE_SITTING = timedelta(hours=2)

# Several times quicker than calling the enum, and every message does it for each of the child's memories.
_CATEGORIES = {category.value: category for category in Category}
_STATUSES = {status.value: status for status in Status}


@dataclass(frozen=True)
class Person:
    id: UUID
    name: str
    pronouns: str = ""  # "he", "she", "they", or unknown
    date_of_birth: date | None = None


@dataclass(frozen=True)
class Turn:
    """A message, or a passage of a document. Only a parent's unread turn can be the source of a fact."""

    role: Literal["user", "assistant"]
    text: str
    said_at: datetime
    unread: bool
    heading: str = ""  # the section of a document that the passage stands under


class Known(NamedTuple):
    """One of the child's memories."""

    id: UUID
    category: Category
    fact: str
    status: Status
    key: str
    confirmed_at: datetime
    turn: int | None = None  # index into `Window.turns`, if it was learned from one of them

    @classmethod
    def of(cls, row: Any, turn: int | None = None) -> "Known":
        """From a memory, or from a tuple with its field names."""
        category, status = _CATEGORIES[row.category], _STATUSES[row.status]
        return cls(row.id, category, row.fact, status, row.extracted_key, row.confirmed_at, turn)


@dataclass(frozen=True)
class Window:
    """All that an extractor is shown."""

    child: Person
    turns: tuple[Turn, ...]
    siblings: tuple[Person, ...] = ()
    known: tuple[Known, ...] = ()
    content_type: ContentType = ContentType.CONVERSATION
    ahead: tuple[Turn, ...] = ()  # the passages that will be in the next window, on which a start may be made

    @property
    def is_chat(self) -> bool:
        return self.content_type is ContentType.CONVERSATION

    def is_one_sitting(self, earlier: int | None, later: int) -> bool:
        """Whether one turn of a chat came shortly before another."""
        if earlier is None or not 0 <= earlier < later or not self.is_chat:
            return False
        return self.turns[later].said_at - self.turns[earlier].said_at < ONE_SITTING


@dataclass(frozen=True)
class Proposal:
    """A fact as an extractor offers it. No field is trusted until it has been screened."""

    fact: str
    category: str
    quote: str
    confidence: float
    status: str = "current"  # or "pending", or "ended"
    turn: int | None = None  # index into `Window.turns`, if the extractor knows it
    about: str = ""  # empty for the child; otherwise a sibling's name, or "other"
    replaces: tuple[int, ...] = ()  # indexes into `Window.known`
    checked: bool = False  # the extractor has asked of each of those in turn whether it still holds
    is_taken_back: bool = False  # by a later turn, as far as the extractor can tell
    key: str = ""
    extracted_type: str = ""


@dataclass(frozen=True)
class Extraction:
    proposals: list[Proposal] = field(default_factory=list)
    tokens: int = 0
    taken_back: frozenset[UUID] = frozenset()  # memories from this sitting that a later turn seems to correct


class Extractor(Protocol):
    def propose(self, window: Window) -> Extraction: ...


class ExtractorUnavailableError(Exception):
    """An outage. It is no fault of the window, so it is retried until it ends."""


class WindowFailedError(Exception):
    """The extractor answered this window with a refusal, rubbish or half an answer."""


@dataclass(frozen=True)
class Finding:
    """A screened fact: stored if nothing is in `doubt`, otherwise put to the parent."""

    fact: str
    category: Category
    status: Status
    key: str
    confidence: float
    said_at: datetime
    quote: str = ""
    turn: int = 0
    ended: bool = False  # it says that something has stopped, or was never so
    pinned: bool = False
    replaces: tuple[UUID, ...] = ()  # what the extractor says it replaces; reconciling checks this
    checked: bool = False
    extracted_type: ExtractedType | None = None
    raw_category: CandidateCategory = CandidateCategory.FACT
    doubt: Doubt | None = None
    sibling_id: UUID | None = None


@dataclass(frozen=True)
class Retraction:
    """A memory that the parent has taken back. Unless that is plain, they are asked."""

    memory_id: UUID
    is_plain: bool = False
    otherwise: Finding | None = None  # what to store if the memory can no longer be taken back


@dataclass(frozen=True)
class Rejection:
    reason: Refusal
    turn: int | None = None
    raw_category: CandidateCategory = CandidateCategory.FACT
