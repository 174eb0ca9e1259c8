"""How Word shows a paragraph or a run: its own settings, then those of its styles, and its automatic number."""

import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_uppercase

from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from memories.documents.blocks import BULLET
from memories.documents.formats.wrapping import NAMED_LABEL

VALUE = qn("w:val")
DEEPEST = 10  # styles, each based on the next


class Styles:
    def __init__(self, styles: list[Element], numbering: list[Element]) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._schemes = {one.get(qn("w:abstractNumId")): one for one in numbering if one.tag == qn("w:abstractNum")}
        self._lists = {one.get(qn("w:numId")): value(one, "w:abstractNumId") for one in numbering}
        self._counts: Counter[Element] = Counter()

    def of(self, element: Element, *reference: str) -> list[Element]:
        """The style that an element names, and those on which it is based."""
        return list(self._based_on(value(element, *reference)))

    def label(self, sources: list[Element]) -> str:
        """What stands before a paragraph: a bullet for any plain number, but "Section B" or "Outcome 2" in full."""
        list_id = value(first(sources, "w:pPr", "w:numPr", "w:numId"))
        if list_id in ("", "0"):
            return ""
        depth = value(first(sources, "w:pPr", "w:numPr", "w:ilvl")) or "0"
        levels = self._schemes.get(self._lists.get(list_id), ())
        level = next((level for level in levels if level.get(qn("w:ilvl")) == depth), None)
        pattern = value(level, "w:lvlText")
        if level is None or not NAMED_LABEL.search(pattern):
            return BULLET if level is None or pattern else ""
        number = int(value(level, "w:start") or 1) + self._counts[level]
        self._counts[level] += 1
        shown = ascii_uppercase[(number - 1) % 26] if value(level, "w:numFmt").endswith("Letter") else str(number)
        return re.sub(r"%\d(?:\.%\d)*", shown, pattern[:40]).strip() + " "

    def _based_on(self, name: str) -> Iterator[Element]:
        for _ in range(DEEPEST):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style, "w:basedOn")


def find(element: Element | None, *path: str) -> Element | None:
    for step in path:
        element = None if element is None else next(element.iterchildren(qn(step)), None)
    return element


def first(sources: list[Element], *path: str) -> Element | None:
    """The setting that counts, of several places that may hold it."""
    return next((found for source in sources if (found := find(source, *path)) is not None), None)


def value(element: Element | None, *path: str) -> str:
    found = find(element, *path)
    return "" if found is None else found.get(VALUE, "")


def is_on(setting: Element | None) -> bool:
    return setting is not None and value(setting) not in ("0", "false", "off")
