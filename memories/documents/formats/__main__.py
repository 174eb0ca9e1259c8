"""Reads one file from standard input, under limits, and writes its blocks or its fault as JSON."""

import json
import resource
import sys
from contextlib import suppress
from importlib import import_module

from memories.documents.blocks import UnreadableError, check_length

LIMITS = {
    resource.RLIMIT_AS: 2**30,
    resource.RLIMIT_CPU: 60,  # so that it ends even if the web process that would have stopped it has died
    resource.RLIMIT_CORE: 0,  # a core dump would keep the file
}


def main(reader: str) -> None:
    for kind, limit in LIMITS.items():
        with suppress(ValueError):  # macOS has no limit on address space
            resource.setrlimit(kind, (limit, limit))
    try:
        content = import_module(f"{__package__}.{reader}").read(sys.stdin.buffer.read())
        texts = [cell for block in content.blocks for cell in block.cells]
        check_length(characters=sum(map(len, texts)), lines=sum(text.count("\n") + 1 for text in texts))
        answer = content._asdict()
    except UnreadableError as error:
        answer = {"fault": str(error)}
    except MemoryError:
        answer = {"fault": "This file needs too much memory to open. Add it in parts, or paste its text."}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
