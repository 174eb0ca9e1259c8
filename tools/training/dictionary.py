"""Lists the words that count as properly spelt, in their usual capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from memories.language import lexicon
from tools.training.messages import Message

PUBLISHED_WORDS = 60_000  # further down the base model's vocabulary, misspellings become common


def known_words(messages: list[Message], published: Iterable[str]) -> list[str]:
    """Those of the clean wordings come first, so that a slip is mended to a word that parents use."""
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    facts = [fact["fact"] for message in messages for fact in message["facts"]]
    for fact in facts:
        for word in re.findall(r"(?<= )[^\W\d_]+(?![\w'])", fact):
            forms[word.lower()][word] += 1
    words = {
        key: counts.most_common(1)[0][0]
        for key, counts in sorted(forms.items(), key=lambda pair: -pair[1].total())
        if counts.total() > 1
    }
    terms = " ".join(" ".join(pair) for table in (lexicon.CONDITIONS, lexicon.MEDICINES) for pair in table.items())
    whole = [token[1:] for token in published if re.fullmatch("▁[A-Za-z][a-z]+", token)][:PUBLISHED_WORDS]
    common = set(whole)
    for word in [*re.findall("[a-z]{6,}", terms), *whole]:
        words.setdefault(word.lower(), word.lower() if word.lower() in common else word)
    openings = Counter(re.findall(r"(?m)^[A-Z][a-z]+s(?= )", "\n".join(facts)))  # verbs, such as "Dislocates"
    for word in (word.lower() for word, count in openings.items() if count > 1):
        words.setdefault(word, word)
    return list(words.values())
