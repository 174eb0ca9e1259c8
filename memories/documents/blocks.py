"""What every format is read into, so that the same content gives the same passages."""

from collections.abc import Iterator
from typing import NamedTuple

MAX_BYTES = 25 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_PAGES = 200
MAX_CHARACTERS = 1_000_000  # 200 closely typed pages
MAX_LINES = 30_000

BULLET = "• "


class UnreadableError(Exception):
    """The message names the cause and what to do about it, and is fit to show to a parent."""


class Block(NamedTuple):
    """A paragraph, which has one cell, or a row of a table. Within a cell, each paragraph is a line."""

    cells: list[str]
    page: int | None = None
    emphasised: bool = False  # all of it is bold, large or styled as a heading
    opens_table: bool = False

    @property
    def is_row(self) -> bool:
        return len(self.cells) > 1

    @property
    def text(self) -> str:
        return "\t".join(cell.replace("\n", " ") for cell in self.cells) if self.is_row else self.cells[0]

    def unboxed(self) -> Iterator["Block"]:
        """A cell that spans its table is only a box around paragraphs, or around another table."""
        if any(self.cells[1:]):
            yield self
        else:
            yield from (self._replace(cells=line.split("\t")) for line in self.cells[0].split("\n"))


class Content(NamedTuple):
    blocks: list[Block]
    scanned_pages: tuple[int, ...] = ()  # pages that hold a picture and no text


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableError(f"This has {count} pages, and the limit is {MAX_PAGES}. Add it in parts.")


def check_length(*, characters: int, lines: int) -> None:
    for count, limit, unit in (characters, MAX_CHARACTERS, "characters"), (lines, MAX_LINES, "lines"):
        if count > limit:
            raise UnreadableError(f"This is too long: the limit is {limit:,} {unit}. Add it in parts.")
