"""Make the table of word vectors: `python -m tools.meaning`. It takes about three minutes on one core.

Each word starts as what MiniLM makes of it alone. The words are then adjusted so that their sum matches MiniLM's vector
for whole sentences, and so that what a parent says around a fact lands near that fact.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from memories import meaning
from memories.language import lexicon
from tools.meaning import minilm
from tools.meaning.fitting import fit
from tools.meaning.texts import messages, read_questions

WORD = re.compile(r"[a-z0-9]+")
COMMON = 3e-4  # a word that is this share of all text starts at half weight
LEVELS = 7  # on each side of zero: four bits a number keep the file small


def main() -> None:
    folder, labelled = minilm.fetch(), messages(held_back=False)
    teacher = minilm.MiniLM(folder)
    facts = sorted({fact["fact"] for message in labelled for fact in message["facts"]})
    said = {sentence for message in labelled for sentence in re.split(r"(?<=[.?!])\s+", message["text"])}
    sentences = sorted(sentence for sentence in said if 8 < len(sentence) < 160) + facts
    vocabulary = _vocabulary(folder, [message["text"] for message in labelled] + facts)
    tokenizer = meaning.tokenizer_for(vocabulary)

    def encode(text: str) -> list[int]:
        return [word for word in tokenizer.encode(text).ids if word] or [0]

    def centred(texts: Sequence[str]) -> np.ndarray:
        vectors = np.array([teacher.embed(text) for text in texts])
        return vectors - vectors.mean(axis=0)

    targets, encoded = centred(sentences), [encode(sentence) for sentence in sentences]
    axes = np.linalg.eigh(targets.T @ targets).eigenvectors[:, -meaning.DIMENSIONS :]
    counts = np.bincount(np.concatenate(encoded), minlength=len(vocabulary))
    rarity = COMMON / (COMMON + counts / counts.sum())
    start = rarity[:, None] * centred([word.removeprefix("##") for word in vocabulary]) @ axes
    pairs = [(encode(one), encode(other)) for one, other in (*_surroundings(labelled), *_synonyms())]
    _save(vocabulary, fit(start, encoded, targets @ axes, pairs))

    for name, embed in {"MiniLM": teacher.embed, "The table": meaning.embed}.items():
        questions = read_questions(Path(__file__).with_name("tuning.tsv"))
        scores = np.array([embed(q.question) for q in questions]) @ np.array([embed(q.fact) for q in questions]).T
        ranks = (scores >= scores.diagonal()[:, None]).sum(axis=1)
        print(f"{name}: mean rank {ranks.mean():.1f} of {len(ranks)}, mean reciprocal rank {(1 / ranks).mean():.2f}")


def _vocabulary(folder: Path, texts: Sequence[str]) -> list[str]:
    """MiniLM's English words and pieces, and the domain's own words, which it would cut up."""
    published = json.loads((folder / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
    words = {word for word in published if WORD.fullmatch(word.removeprefix("##"))}
    words |= {word for word, count in counts.items() if count > 1}
    return ["[UNK]", *sorted(words | {word for pair in _synonyms() for word in WORD.findall(" ".join(pair))})]


def _surroundings(labelled: Sequence[dict]) -> Iterator[tuple[str, str]]:
    """Each fact with what was said around it: the words nearby, and the rest of a message that has few facts."""
    for message in labelled:
        text = rest = message["text"]
        for fact in sorted(message["facts"], key=lambda fact: -fact["start"]):
            rest = f"{rest[: fact['start']]} {rest[fact['end'] :]}"
        for fact in message["facts"]:
            nearby = f"{text[: fact['start']][-80:]} {text[fact['end'] :][:100]}"
            around = [nearby, rest, rest] if len(message["facts"]) <= 3 else [nearby]
            yield from ((words, fact["fact"]) for words in around if len(words.split()) > 3)


def _synonyms() -> Iterator[tuple[str, str]]:
    for table in (lexicon.CONDITIONS, lexicon.THERAPIES, lexicon.ROLES, lexicon.MEDICINES):
        for term, spellings in table.items():
            yield from ((spelling, term.replace("_", " ")) for spelling in spellings.split(", ") if spelling)


def _save(vocabulary: Sequence[str], vectors: np.ndarray) -> None:
    steps = np.abs(vectors).max(axis=1) / LEVELS
    # Telling words have long vectors. Lengthening them further lets one stand out in a rambling question.
    weights = (steps * np.linalg.norm(vectors, axis=1) ** 0.5).astype(np.float32)
    weights[0] = 0
    rounded = (vectors / steps[:, None]).round().astype(np.int8)
    np.savez_compressed(meaning.TABLE, vocabulary=" ".join(vocabulary), weights=weights, vectors=rounded)


if __name__ == "__main__":
    main()
