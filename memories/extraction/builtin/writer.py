"""Words a span as a line that stands alone, by copying the parent's words and adding only grammar."""

import math
from dataclasses import dataclass, replace

import numpy as np

from memories.extraction.builtin.dictionary import VARIANTS, shipped
from memories.extraction.builtin.joining import joined
from memories.extraction.builtin.labels import ADDED_WORDS, COPIED, END, NOTES, manner
from memories.extraction.builtin.names import with_whole_name
from memories.extraction.builtin.source import Source
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.tagger import WEIGHTS, Floats, Tagged, session

BEAM = 4
HOPELESS = math.log(0.03)  # a draft with less of a chance than this would never be chosen
LONGEST = 36  # words

_TITLES = ("Mr", "Mrs", "Ms", "Mx", "Dr", "St")
_IS = ("is", "are", "hes", "shes", "theyre", "he's", "she's", "they're")
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}


@dataclass(frozen=True)
class Wording:
    fact: str
    chance: float  # that the writer would give just these words
    is_far_fetched: bool


@dataclass(frozen=True)
class _Draft:
    words: tuple[str, ...]
    score: float  # a log chance
    said: int  # the number of the last word if it was added, or else `COPIED`
    copied: tuple[int, ...]  # places in the source, after that of the word before the span
    parent: int = 0  # which of the step's drafts it grew from


class Writer:
    def __init__(self) -> None:
        self._dictionary = shipped()
        self._reader, self._speller = session(WEIGHTS / "reader.onnx"), session(WEIGHTS / "speller.onnx")

    def wordings(self, span: Span, tagged: Tagged, *, pronouns: str) -> list[Wording]:
        """The likeliest few, best first (a beam search)."""
        text, question = tagged.text, tagged.question
        source = Source.around(text.words.between(span.start, span.end), text.words, question.words)
        features = {
            "notes": np.concatenate([question.notes[source.asked], text.notes[source.near]]),
            "places": np.array(source.places),
            "shapes": np.array([self._dictionary.shape(word) for word in source.words]),
            "manner": np.array([manner(span.status, pronouns)]),
        }
        words = self._reader.run(None, features)[0]
        drafts, state = (
            [_Draft((), 0.0, ADDED_WORDS.index(END), (source.span.start - 1,))],
            np.zeros((2, 1, NOTES), "f"),
        )
        finished: list[_Draft] = []
        for _ in range(LONGEST):
            grown, state = self._grown(drafts, state, words, source)
            finished += [draft for draft in grown if draft.words[-1] == END]
            drafts = [draft for draft in grown if draft.words[-1] != END and draft.score > HOPELESS]
            if not drafts:
                break
            state = state[:, [draft.parent for draft in drafts]]
        finished.sort(key=lambda draft: -draft.score)
        return [
            Wording(
                with_whole_name(joined(draft.words), span),
                math.exp(draft.score),
                any(map(source.is_far_fetched, draft.copied[1:])),
            )
            for draft in finished[:BEAM]
        ]

    def _grown(self, drafts: list[_Draft], state: Floats, words: Floats, source: Source) -> tuple[list[_Draft], Floats]:
        """The best drafts that are one word longer. Two ways of reaching the same words add up."""
        used, left = np.zeros((2, len(drafts), len(source.words)), np.float32)
        left[:, source.span] = 1
        for row, draft in enumerate(drafts):
            used[row, draft.copied[1:]], left[row, draft.copied[1:]] = 1, 0
        said, last = np.array([(draft.said, draft.copied[-1]) for draft in drafts]).T
        inputs = {"words": words, "left": left, "said": said, "last": last, "used": used, "state": state}
        chances, variants, state = self._speller.run(None, inputs)
        chances[:, COPIED:] -= 100 * (used + source.is_chat)
        scores = chances + np.array([draft.score for draft in drafts])[:, None]

        grown: dict[tuple[str, ...], _Draft] = {}
        for best in np.argsort(-scores, axis=None)[: 2 * BEAM].tolist():
            row, choice = divmod(best, scores.shape[1])
            draft, place, score = drafts[row], choice - COPIED, float(scores[row, choice])
            if place < 0:
                longer = _Draft((*draft.words, ADDED_WORDS[choice]), score, choice, draft.copied, row)
            else:
                word = self._copy(source, place, *VARIANTS[variants[row, place]], follows=draft.words)
                longer = _Draft((*draft.words, word), score, COPIED, (*draft.copied, place), row)
            key = tuple(map(str.lower, longer.words))
            same = grown.setdefault(key, longer)
            if same is not longer:
                grown[key] = replace(same, score=float(np.logaddexp(same.score, score)))
        return list(grown.values())[:BEAM], state

    def _copy(self, source: Source, place: int, form: str, case: str, *, follows: tuple[str, ...]) -> str:
        typed = source.words[place]
        word = self._dictionary.variant(typed, form, case)
        if not follows:
            return self._agreeing(word, after=source.words[place - 1] if place else "")
        if follows[-1] in _TITLES:
            name = typed if follows[-1] != "St" else word
            return self._dictionary.cased(name, "title") if name.islower() or name.isupper() else name
        is_an_altered_name = case == "title" and not self._dictionary.is_common(word) and not typed.endswith("'s")
        return self._dictionary.cased(typed, case) if is_an_altered_name else word

    def _agreeing(self, opening: str, *, after: str) -> str:
        """A line opens in the singular, even from "they faint", "she does guess" or "they are very shy"."""
        if opening.lower() in _SINGULAR:
            return _SINGULAR[opening.lower()]
        if after.lower() in _IS and opening.lower() in ("very", "unable", "doing", "learning", "studying"):
            return f"is {opening.lower()}"
        if after.lower() not in ("they", "does") or opening.lower() in ("can", "will", "still", "just", "even"):
            return opening
        is_plain = self._dictionary.formed(opening, "plain").lower() == opening.lower()
        return self._dictionary.formed(opening, "s") if is_plain else opening
