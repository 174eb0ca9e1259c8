"""Opens an uploaded file. PDF and Word files are parsed in a short-lived process, so none can hurt a web process."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from memories.documents.blocks import MAX_BYTES, Block, Content, UnreadableError
from memories.documents.formats import plain

SECONDS_TO_READ = 45
SECONDS_TO_WAIT = 10
READERS = threading.BoundedSemaphore(2)  # for each web process
TOO_LARGE = f"This file is too large: the limit is {MAX_BYTES // 2**20} MB. Add it in parts."

_ROOT = Path(__file__).parents[2]
_INHERITED = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")  # and none of the site's secrets

_READER_FOR = {".pdf": "pdf", ".docx": "word", ".txt": "plain", ".text": "plain", ".md": "plain"}
_NAMES = {"pdf": "a PDF", "word": "a Word document (.docx)", "plain": "plain text (.txt)"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also what Word wraps a .docx in to lock it
_PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")
_SAVE_AGAIN = "Open it and save it as a Word document (.docx) or a PDF."


class BusyError(Exception):
    """Too many files are being opened at once."""


def read_file(file: IO[bytes], *, name: str) -> Content:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise UnreadableError(TOO_LARGE)
    reader = _reader_for(data, PurePosixPath(name).suffix.lower())
    return plain.read(data) if reader == "plain" else _read_apart(reader, data)


@contextmanager
def reading_slot() -> Iterator[None]:
    """Held while a file or a long text is opened and cut up, so that only a few are at once."""
    if not READERS.acquire(timeout=SECONDS_TO_WAIT):
        raise BusyError
    try:
        yield
    finally:
        READERS.release()


def _reader_for(data: bytes, extension: str) -> str:
    if not data:
        raise UnreadableError("This file is empty.")
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("This file is locked with a password. Save a copy without one.")
    if data.startswith(_OLD_OFFICE) or extension == ".doc":
        raise UnreadableError(f"This is in an old format, such as Word's .doc. {_SAVE_AGAIN}")
    if data.startswith(b"{\\rtf"):
        raise UnreadableError(f"This is in Rich Text Format (.rtf). {_SAVE_AGAIN}")
    if data.startswith(_PICTURES) or data[4:12] == b"ftypheic":
        raise UnreadableError("This is a picture, such as a scan or a photo, and has no text. Paste its text instead.")

    found = "word" if data.startswith(b"PK\3\4") else "pdf" if b"%PDF-" in data[:1024] else "plain"
    named = _READER_FOR.get(extension) if extension else found
    if named is None:
        raise UnreadableError(f"Files with the extension {extension[:10]} cannot be read. Use .pdf, .docx or .txt.")
    if found == "plain" != named:
        raise UnreadableError(f"This is not {_NAMES[named]}: it is damaged, or {extension} is the wrong extension.")
    if found != named:
        raise UnreadableError(f"This looks like {_NAMES[found]}, so {extension} is the wrong extension. Rename it.")
    return found


def _read_apart(reader: str, data: bytes) -> Content:
    try:
        finished = subprocess.run(
            [sys.executable, "-m", "memories.documents.formats", reader],
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a parser's warnings quote the file
            cwd=_ROOT,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ},
            timeout=SECONDS_TO_READ,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError("This file takes too long to open. Add it in parts, or paste its text.") from None
    except subprocess.CalledProcessError:
        raise UnreadableError("This file is damaged and cannot be opened. Download or save it again.") from None
    answer = json.loads(finished.stdout)
    if "fault" in answer:
        raise UnreadableError(answer["fault"])
    return Content([Block(*block) for block in answer["blocks"]], tuple(answer["scanned_pages"]))
