"""The fixed words of the domain. Outside programs rely on these values."""

from enum import StrEnum


class Category(StrEnum):
    DIAGNOSIS = "diagnosis"
    SCHOOL = "school"
    PROFESSIONAL = "professional"
    PREFERENCE = "preference"
    HISTORY = "history"
    BEHAVIOUR = "behaviour"
    EHCP = "ehcp"
    PROVISION = "provision"


class Status(StrEnum):
    """Whether a stored fact holds now, or is only awaited, requested, recommended or suspected."""

    CURRENT = "current"
    PENDING = "pending"


class State(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    DELETED = "deleted"


class StaleReason(StrEnum):
    AGE = "age"
    STILL_PENDING = "still_pending"
    DATE_PASSED = "date_passed"
    NEW_SCHOOL_YEAR = "new_school_year"
    CHANGED_SCHOOL = "changed_school"


class ExtractedType(StrEnum):
    PREFERENCE = "preference"
    FACT = "fact"
    INTENT = "intent"
    RELATIONSHIP = "relationship"


class MemoryType(StrEnum):
    FACT = "fact"
    EVENT = "event"
    DECISION = "decision"
    INSIGHT = "insight"
    NARRATIVE = "narrative"
    ANALYSIS = "analysis"
    REFERENCE = "reference"


class CandidateCategory(StrEnum):
    FACT = "FACT"
    EVENT = "EVENT"
    STATUS = "STATUS"
    RELATIONSHIP = "RELATIONSHIP"
    POLICY = "POLICY"
    DECISION = "DECISION"
    ENTITY = "ENTITY"
    SUMMARY = "SUMMARY"


class ContentType(StrEnum):
    CONVERSATION = "conversation"
    MEETING = "meeting"
    REPORT = "report"
    PLAN = "plan"
    LETTER = "letter"
    REFERENCE = "reference"
    NOTE = "note"


class Doubt(StrEnum):
    """Why a plausible fact waits for the parent."""

    UNSURE = "unsure"
    SIBLING = "sibling"
    OTHER_CHILD = "other_child"
    UNRELATED = "unrelated"  # the document is about no one child, or about an adult
    BEFORE_PURGE = "before_purge"
    UNDATED = "undated"
    TAKEN_BACK = "taken_back"  # the parent seemed to correct it a moment later


class Refusal(StrEnum):
    """Why a proposed fact was thrown away. The reason is kept; the text is not."""

    UNKNOWN_CATEGORY = "unknown_category"
    BAD_TEXT = "bad_text"
    LOW_CONFIDENCE = "low_confidence"
    QUOTE_NOT_FOUND = "quote_not_found"
    NOT_SUPPORTED = "not_supported"
    NOT_A_STATEMENT = "not_a_statement"
    SOMEONE_ELSE = "someone_else"
    PRIVATE_DETAIL = "private_detail"
    INSTRUCTION = "instruction"
    FORGOTTEN = "forgotten"
    NO_CONSENT = "no_consent"
    TOO_MANY_QUESTIONS = "too_many_questions"
    DECLINED = "declined"
    EXPIRED = "expired"
