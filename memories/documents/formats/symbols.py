"""Word's picture fonts, in which a tick box or a bullet is stored as an ordinary letter or a private character."""

PRIVATE = 0xF000  # added to a letter's code in these fonts

_MEANINGS = {
    "wingdings": dict(zip("opqr¨xýþü", "☐☐☐☐☐☒☒☑✓", strict=True)),
    "wingdings2": dict(zip("*£QSTRP", "☐☐☒☒☒☑✓", strict=True)),
}


def is_pictorial(font: str) -> bool:
    return "wingdings" in font.lower()


def pictured(text: str, font: str) -> str:
    """What the text shows in such a font. A picture with no meaning here becomes a private character: a bullet."""
    name = font.lower().replace(" ", "").rpartition("+")[2].partition("-")[0].partition(",")[0]
    meanings = _MEANINGS.get(name, {})
    codes = (ord(letter) - PRIVATE if PRIVATE <= ord(letter) < PRIVATE + 256 else ord(letter) for letter in text)
    return "".join(meanings.get(chr(code), chr(PRIVATE + code)) if 32 < code < 256 else chr(code) for code in codes)
