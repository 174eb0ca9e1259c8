"""The built-in extractor: the tagger finds what is said about the child, and the writer words it."""

from collections.abc import Iterator

from memories.extraction.builtin.spans import find_spans
from memories.extraction.builtin.tagger import Tagger
from memories.extraction.builtin.wording import word
from memories.extraction.types import Extraction, Proposal, Window
from memories.language.support import question_in


class BuiltinExtractor:
    """Holds no state but its models, so threads may share one."""

    def __init__(self) -> None:
        self._tagger = Tagger()

    def propose(self, window: Window) -> Extraction:
        unread = [index for index, turn in enumerate(window.turns) if turn.role == "user" and turn.unread]
        return Extraction([proposal for index in unread for proposal in self._read(window, index)])

    def _read(self, window: Window, index: int) -> Iterator[Proposal]:
        before = window.turns[index - 1] if index else None
        asked = before.text if before and before.role == "assistant" else ""
        child = window.child
        tagged = self._tagger.tag(window.turns[index].text, child=child.name, pronouns=child.pronouns, asked=asked)
        for span in find_spans(tagged):
            if fact := word(span, child, question_in(asked)):
                yield Proposal(fact, span.category, span.quote, span.probability, span.status, index)
