"""The writer tends to skip an unusual first word of a school's name, which leaves the name of another school."""

import re
from itertools import takewhile

from memories.extraction.builtin.dictionary import shipped
from memories.extraction.builtin.spans import Span

_SCHOOL = re.compile(r"Attends (?P<name>(?P<opening>[A-Z][\w'-]*).*)")


def with_whole_name(fact: str, span: Span) -> str:
    """Gives "Attends Fuller's Mead Juniors" for "Attends Mead Juniors", if that is what the span says."""
    school = _SCHOOL.fullmatch(fact)
    before = school and re.search(rf"(?:[^\W\d][\w'’-]* ){{1,3}}(?={school['opening']}\b)", span.quote, re.I)
    if not school or not before:
        return fact
    lost = [*takewhile(lambda word: _is_of_a_name(word, span), reversed(before[0].split()))]
    return " ".join(["Attends", *(shipped().cased(word, "title") for word in reversed(lost)), school["name"]])


def _is_of_a_name(word: str, span: Span) -> bool:
    """It has a capital that no sentence gave it, or could be nothing else."""
    if word.capitalize() == word and not span.quote.startswith(word):
        return True
    return len(word) > 3 and word.islower() and shipped().is_strange(word)
