"""Tells a line that ran out of room from one that its writer ended."""

import re

from memories.documents.blocks import BULLET

LONG_LINE = 8  # words

# Word's bullets reach a PDF as private characters of the Symbol and Wingdings fonts.
MARKER = re.compile(
    r"(?:[•◦○▪■●‣·◆❖►➢➔⮚✓✔]|(?![\uf06f\uf078\uf0a8\uf0fd\uf0fe])[\ue000-\uf8ff])\s*"  # but not Wingdings' tick boxes
    r"|(?:[-–*o]|\d\d?(?:\.\d\d?)*[.)]|\d\d?(?:\.\d\d?){1,3}(?=\s+[A-Z])|\(?(?:[a-z]|[ivx]{2,4})\)|\(\d\d?\))(?:\s+|$)"
)
NAMED_LABEL = re.compile(r"[A-Z][A-Za-z]{3}")  # an automatic number that says something: "Section B", "Outcome 2"
_BEFORE_A_NUMBER = frozenset({"Year", "Stage", "level", "aged", "is", "of"})
_FIELD = re.compile(r"[A-Z][\w'’/ -]{1,30}:(?:\s|$)")
_GAP = re.compile(r"(?<=[^\s.?!,;]) {2,}(?=[^\sa-z])")  # typists also put two spaces after a stop, or by mistake
_UNFINISHED = re.compile(r"(?:,|\b(?:the|an?|of|and|or|to|for|with|in|at|by|from|on|is|are|has|that|Dr|Mrs?|Ms|Miss))$")


def continues(before: str, line: str, *, was_full: bool) -> bool:
    """`was_full` says that the first word of `line` would not have fitted after `before`."""
    if MARKER.match(line):
        # "... is in Year" and then "4. She ...", or "... (percentile" and then "16) in ..."
        in_brackets = "(" in before[-200:].rpartition(")")[2]
        return was_full and line[0].isdigit() and (in_brackets or before.split()[-1] in _BEFORE_A_NUMBER)
    if was_full:
        return not _FIELD.match(line) or bool(_UNFINISHED.search(before[-9:]))
    return line[0].islower() and bool(_UNFINISHED.search(before[-9:]))


def breaks_off(before: str, line: str) -> bool:
    """Whether a long line stops in the middle of a sentence, as when an indent or a picture has narrowed it."""
    return line[0].islower() and before[-1] not in ".?!:;" and before[-200:].count(" ") + 1 >= LONG_LINE


def joined(before: str, line: str) -> str:
    """A hyphen at the end of a line is kept: word processors break lines at "one-to-one", and rarely inside a word."""
    if before.endswith("\xad") or re.search(r"\w-$", before[-2:]):
        return before + line
    return f"{before} {line}"


def with_gaps_as_tabs(line: str, *, widest_space: int) -> str:
    """Columns are often lined up with the space bar."""
    return _GAP.sub("\t", line) if " " * (widest_space + 1) in line else line


def bulleted(text: str) -> str:
    """With one kind of marker for every list, since Word keeps a list's numbers out of its text."""
    marker = MARKER.match(text)
    return BULLET + text[marker.end() :] if marker else text
