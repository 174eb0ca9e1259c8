"""The words on a PDF's page, with its tick boxes and what was typed into its form."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, c_ulong, create_string_buffer
from dataclasses import dataclass
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage, raw

from memories.documents.formats import symbols
from memories.documents.formats.drawing import Drawing, annotations, placed
from memories.documents.formats.layout import ANSWER, FURNITURE, Box, Word

UNKNOWN = "\ufffd"  # stands for a letter that its font does not name
STRUCK = "\u0336"  # follows each letter that is struck out, which still takes up room on its line
LARGEST_TYPE = 1 / 21  # of the page's longer side: 40 points on A4
FORM_TYPE = 10  # points
SAMPLED_LETTERS = 100

# All of these are multiples of the size of the type.
ASCENT = 0.8
WORD_GAP = 0.15
NARROWEST_SPACE = 0.03  # PDFium guesses at spaces, and may put one inside a word
STRUCK_BETWEEN = 0.42, 0.18  # above the baseline
STRIKE_ENDS_WITHIN = 2  # of a letter. A table's rule, or a line to write on, goes further.
RAISED_BY = 0.3  # a footnote's mark, at least
LABEL_WITHIN = 0.9  # of its tick box: any further, and it may be in another cell

# PDFium gives a hyphen at the end of a line as U+0002, and "Print to PDF" gives Calibri's ligatures these letters.
_MISNAMED = {"\2": "-", "Ɵ": "ti", "Ʃ": "tt", "ƞ": "tf", "ƫ": "tti"}
_BOLD = re.compile("bold|black", re.I)
_NOTE_MARKS = frozenset("0123456789ivx")
_TICKS = frozenset("xX✓✔✗✘√×")


class _Run(NamedTuple):
    """Letters that are set alike, on one line."""

    top: float
    size: float
    is_bold: bool
    picture_font: str
    tag: int | None
    strikes: list[Box]
    is_turned: bool  # it runs up or down the page, as in a narrow cell

    @property
    def baseline(self) -> float:
        return self.top + ASCENT * self.size


_Letter = tuple[str, float, float, _Run]  # with its left and right


def upright_text(page: PdfPage) -> PdfTextPage:
    """Turns the page so that most of its text is level. A printer lays a landscape page on its side."""
    text = page.get_textpage()
    sample = range(0, count := text.count_chars(), count // SAMPLED_LETTERS + 1)
    letters = (index for index in sample if raw.FPDFText_GetUnicode(text.raw, index) > ord(" "))
    turns = Counter(-round(raw.FPDFText_GetCharAngle(text.raw, index) / math.tau * 4) % 4 * 90 for index in letters)
    if not turns or (turn := turns.most_common(1)[0][0]) == page.get_rotation():
        return text
    page.set_rotation(turn)
    return page.get_textpage()


def words_on(text: PdfTextPage, drawing: Drawing) -> list[Word]:
    fields = list(_fields(text.page, drawing.upright))
    words = [
        word
        for word in _words(_with_strikes(list(_letters(text, drawing))))
        if word.text not in ("☐", "□") or not any(field.box.holds(word.box) for field in fields)
    ]
    for square in drawing.squares:
        if not any(square.holds(field.box) for field in fields):
            _add_tick_box(words, square, is_ticked=drawing.is_ticked(square))
    return words + fields


def _with_strikes(letters: list[_Letter]) -> Iterator[_Letter]:
    strikes = {
        rule
        for _, _, right, run in letters
        for rule in run.strikes
        if abs(rule.right - right) < STRIKE_ENDS_WITHIN * run.size
    }
    for letter, left, right, run in letters:
        is_struck = run.strikes and any(
            rule.left < (left + right) / 2 < rule.right and rule in strikes for rule in run.strikes
        )
        yield STRUCK.join(letter) + STRUCK if is_struck else letter, left, right, run


def _words(letters: Iterator[_Letter]) -> Iterator[Word]:
    word: _Unfinished | None = None
    for letter, left, right, run in letters:
        if word and not word.take(letter, left, right, run):
            yield word.finished()
            word = None
        if not word and not letter.isspace():
            word = _Unfinished(letter, left, right, run)
    if word:
        yield word.finished()


@dataclass(slots=True)
class _Unfinished:
    text: str
    left: float
    right: float
    run: _Run  # the largest in it: the "rd" of "3rd" is small and raised
    gap: float = WORD_GAP  # that ends it
    has_space: bool = False

    def take(self, letter: str, left: float, right: float, run: _Run) -> bool:
        """False if the letter is no part of this word."""
        own = self.run
        if own.is_turned or run.is_turned:  # it has no lines to speak of, so all of it passes for one word
            self.text += letter * (run.tag == own.tag)
            return run.tag == own.tag
        if letter.isspace():
            self.gap, self.has_space = NARROWEST_SPACE, self.has_space or letter == " "
            return True
        is_level = abs(run.top - own.top) <= max(run.size, own.size) / 2
        if not is_level or max(left - self.right, self.left - right) > self.gap * run.size:
            return False
        is_footnote = (
            run.size < own.size and letter in _NOTE_MARKS and own.baseline - run.baseline > RAISED_BY * run.size
        )
        self.text += "" if is_footnote else letter
        self.left, self.right = min(left, self.left), max(right, self.right)
        self.run = run if run.size >= own.size else own
        self.gap, self.has_space = WORD_GAP, False
        return True

    def finished(self) -> Word:
        run = self.run
        text = self.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        box = Box(self.left, run.top, self.right, run.top + run.size)
        return Word(" ".join(text.split()), box, round(run.size, 1), run.is_bold, run.tag, self.has_space)


def _letters(text_page: PdfTextPage, drawing: Drawing) -> Iterator[_Letter]:
    """Each letter that counts. This loop is most of the time that a PDF takes.

    A space that was set together with the letter before it is " ", and any other gap is "\\n".
    """
    largest = LARGEST_TYPE * max(text_page.page.get_size())
    text, box = text_page.raw, raw.FS_RECTF()
    by_x, _, by_y, _, shift, _ = drawing.upright.get()
    address, run = b"", None
    for index in range(text_page.count_chars()):
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
        thing = raw.FPDFText_GetTextObject(text, index)
        if letter.isspace():
            if run:
                yield " " if letter == " " and bytes(thing) == address else "\n", -math.inf, -math.inf, run
            continue
        if bytes(thing) != address:
            address, run = bytes(thing), _run(text, index, thing, drawing, largest=largest)
        if run is None:
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        one, other = by_x * box.left + by_y * box.top + shift, by_x * box.right + by_y * box.bottom + shift
        if run.picture_font:
            letter = symbols.pictured(letter, run.picture_font)
        elif letter < " " and raw.FPDFText_HasUnicodeMapError(text, index):
            letter = UNKNOWN
        else:
            letter = _MISNAMED.get(letter, letter)
        yield (letter, one, other, run) if one < other else (letter, other, one, run)


def _run(text: Any, index: int, thing: Any, drawing: Drawing, *, largest: float) -> _Run | None:
    """None for a watermark, which slants or is huge."""
    raw.FPDFText_GetMatrix(text, index, found := raw.FS_MATRIX())
    matrix = PdfMatrix.from_raw(found).multiply(drawing.upright)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    tag = _tag(thing)
    is_content = tag not in (None, FURNITURE)
    is_turned = is_content and abs(matrix.a) < abs(matrix.b) / 50
    if (size > largest and not is_content) or not (is_turned or abs(matrix.b) <= matrix.a / 5):
        return None
    raw.FPDFText_GetCharOrigin(text, index, x := c_double(), y := c_double())
    baseline = drawing.upright.on_point(x.value, y.value)[1]
    raw.FPDFText_GetFontInfo(text, index, name := create_string_buffer(128), len(name), None)
    font = name.value.decode("latin-1")
    # Word thickens the outline of a font that has no bold of its own.
    is_bold = (
        bool(_BOLD.search(font)) or raw.FPDFTextObj_GetTextRenderMode(thing) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    )
    strikes = [] if is_turned else drawing.rules_between(*(baseline - share * size for share in STRUCK_BETWEEN))
    return _Run(baseline - ASCENT * size, size, is_bold, font * symbols.is_pictorial(font), tag, strikes, is_turned)


def _tag(thing: Any) -> int | None:
    if (number := raw.FPDFPageObj_GetMarkedContentID(thing)) >= 0:
        return int(number)
    for at in range(raw.FPDFPageObj_CountMarks(thing)):
        name, length = (raw.FPDF_WCHAR * 16)(), c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(thing, at), name, len(bytes(name)), length)
        if bytes(name).startswith("Artifact".encode("utf-16-le")):
            return FURNITURE
    return None


def _add_tick_box(words: list[Word], square: Box, *, is_ticked: bool) -> None:
    """Word draws the boxes of its older forms. One belongs with the nearest word on its line, if any is near."""
    inside = [word for word in words if square.holds(word.box)]
    if not _TICKS.issuperset(word.text for word in inside):
        return  # a box for one letter or digit
    words[:] = [word for word in words if word not in inside]
    line = square._replace(left=-math.inf, right=math.inf)
    beside = (word for word in words if line.holds(word.box))
    gaps = {word: max(word.box.left - square.right, square.left - word.box.right) for word in beside}
    if gaps:
        label = min(gaps, key=gaps.__getitem__)
        box = label.box._replace(left=square.left, right=square.right)
        tag = label.tag if gaps[label] <= LABEL_WITHIN * label.size or label.tag == FURNITURE else ANSWER
        words.append(label._replace(text="☒" if is_ticked or inside else "☐", box=box, tag=tag))


def _fields(page: PdfPage, upright: PdfMatrix) -> Iterator[Word]:
    """A form's answers are not part of the page's text."""
    form = page.formenv and page.formenv.raw
    for note in annotations(page, raw.FPDF_ANNOT_WIDGET):
        if state := _string(raw.FPDFAnnot_GetStringValue, note, b"AS"):
            text = "☐" if state == "Off" else "☒"
        else:  # the answer is in the box, or in a field that several boxes may show
            own = _string(raw.FPDFAnnot_GetStringValue, note, b"V")
            text = " ".join((own or _string(raw.FPDFAnnot_GetFormFieldValue, form, note)).split())
        if text:
            raw.FPDFAnnot_GetRect(note, place := raw.FS_RECTF())
            box = placed(upright, place.left, place.bottom, place.right, place.top)
            yield Word(text, box, FORM_TYPE, False, ANSWER)


def _string(getter: Any, *arguments: Any) -> str:
    value = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, value, len(bytes(value)))
    return bytes(value).decode("utf-16-le", "replace").rstrip("\0")
