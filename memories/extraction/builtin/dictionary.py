"""The forms in which the writer may copy a word: as typed, spelt properly, or with another ending or capital."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memories.extraction.builtin.tagger import WEIGHTS
from memories.language import lexicon
from memories.language.dates import MONTH, WEEKDAY
from memories.language.words import stem
from memories.loading import once

FORMS = ("typed", "respelt", "number", "plain", "s", "ing", "ed")
CASES = ("usual", "typed", "lower", "title", "upper")
VARIANTS = tuple(product(FORMS, CASES))
SHAPES = 10  # five ways of using capitals, for a word that is known or not

# Always written out.
TEXT_SPEAK = {
    "b4": "before", "thru": "through", "til": "until", "sch": "school", "skl": "school", "ppl": "people",
    "appt": "appointment", "appts": "appointments", "paed": "paediatrician", "echp": "ehcp", "1to1": "1:1",
    "hrs": "hours", "mins": "minutes", "secs": "seconds", "wk": "week", "wks": "weeks", "yr": "year", "yrs": "years",
    "mth": "month", "mths": "months", "xmas": "christmas", "nite": "night", "tues": "tuesday", "weds": "wednesday",
    "thurs": "thursday", "fri": "friday", "feb": "february", "sept": "september", "oct": "october", "nov": "november",
    "evry": "every", "xtra": "extra", "wkly": "weekly", "tmrw": "tomorrow", "nxt": "next", "rly": "really",
    "luv": "love", "luvs": "loves", "wiv": "with", "cos": "because", "coz": "because", "cuz": "because",
    "infront": "in front", "t1": "type 1", "nv": "non-verbal", "vids": "videos", "any1": "anyone", "sum1": "someone",
    "fone": "phone", "agen": "again", "hosp": "hospital", "alot": "a lot", "missus": "mrs",
}  # fmt: skip
# The rest may be meant as typed ("Jan", "Epsom Downs"), so the writer decides.
SHORTHAND = TEXT_SPEAK | {
    "&": "and", "+": "and", "w": "with", "meds": "medication", "dx": "diagnosis", "121": "1:1", "1-1": "1:1",
    "1-2-1": "1:1", "1x": "once", "2x": "twice", "x2": "twice", "hr": "hour", "min": "minutes", "mon": "monday",
    "jan": "january", "aug": "august", "dec": "december", "probs": "problems", "cams": "camhs", "whats": "what",
    "whos": "who", "downs": "down's", "tourettes": "tourette's", "aspergers": "asperger's",
}  # fmt: skip
COMMON = 2000  # words. Part of a name may be mended into one of these ("Primary"), but into no other.
SHORT_WORD = 5  # letters. Up to this length one slip makes too many other words, so the sound must match too.
LONG_WORD = 7  # from this length a near miss of a common word is hardly ever meant

_NUMBER = re.compile(r"(?:y|yr|year|x)?(\d+(?:[.:]\d+)?)[a-z]*", re.I)  # not P7, which is no Year 7
_RUN_ON_UNIT = re.compile(r"(\d+(?:\.\d+)?)(secs|mins|hrs|wks|mths|yrs)")
_CAPITALISED_BUT_NO_NAME = re.compile(f"{MONTH}|{WEEKDAY}s?|reception")
_HEALTH_WORDS = {
    word
    for table in (lexicon.CONDITIONS, lexicon.MEDICINES)
    for word in re.findall("[a-z]+", " ".join([*table, *table.values()]))
}
_SOUNDS = (
    ("ph", "f"), ("ck|(?<=s)ch|c(?![eiyh])|q", "k"), ("c(?=[eiy])|z", "s"), ("[st]ion|shun|shon", "xn"), ("wh", "w"),
    ("igh|y", "i"), (r"(.)\1", r"\1"), ("(?<=...)e$", ""), ("ing$", "in"), ("(?<=...)[aeiou]+", "a"), ("ea|ie", "e"),
)  # fmt: skip


class Dictionary:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` are in their usual capitals, commonest first."""
        self._usual = {word.lower(): word for word in words}
        self._rank = {word: rank for rank, word in enumerate(self._usual)}
        # Nothing is mended into a name, or the Brompton would become the Brampton.
        self._by_opening: defaultdict[str, list[str]] = defaultdict(list)
        for word in self._usual:
            if self.is_everyday(word) or _CAPITALISED_BUT_NO_NAME.fullmatch(word) or word in _HEALTH_WORDS:
                self._by_opening[word[0]].append(word)

    def is_everyday(self, word: str) -> bool:
        """Whether this is a word, or initials, and not only a name."""
        return not self._usual.get(word.lower(), "Name").istitle()

    def is_common(self, word: str) -> bool:
        return self._rank.get(word.lower(), COMMON) < COMMON or word.lower() in _HEALTH_WORDS

    def is_strange(self, word: str) -> bool:
        """Whether this is neither an everyday word nor a slip for one."""
        return not self.is_everyday(self._respelt(word).removesuffix("'s"))

    def shape(self, word: str) -> int:
        capitals = [word.islower(), word.istitle(), word.isupper(), word.isalpha(), True].index(True)
        return 2 * capitals + (word.lower().removesuffix("'s") in self._usual)

    def variant(self, word: str, form: str, case: str) -> str:
        """A misspelt condition or medicine is always mended, or it would be neither pinned nor recognised again."""
        if (run_on := _RUN_ON_UNIT.fullmatch(word)) and form != "number":
            return f"{run_on[1]} {TEXT_SPEAK[run_on[2]]}"
        mended = self._respelt(word)
        is_text_speak = word.lower() in TEXT_SPEAK and not (word.isupper() and word.isalpha())
        if is_text_speak or (mended != word and self._is_plain_slip(word, mended, case)):
            return self.cased(self.formed(mended, form), case if case == "lower" else "usual")
        return self.cased(self.formed(word, form), case)

    def formed(self, word: str, form: str) -> str:
        """A word that has no such form stays as it is."""
        if form == "typed":
            return word
        if form == "number":
            return found[1] if (found := _NUMBER.fullmatch(word)) else word
        if form == "respelt":
            return self._respelt(word)
        return word[:-2] if form == "plain" and word.endswith("'s") else self._inflected(word, form)

    def cased(self, word: str, case: str) -> str:
        if case == "usual":
            return self._usual.get(word.lower(), word)
        titled = re.sub(r"(?:^|(?<=-)|(?<=^o'))\w", lambda letter: letter[0].upper(), word.lower())
        return {"typed": word, "lower": word.lower(), "title": titled, "upper": word.upper()}[case]

    def _is_plain_slip(self, word: str, mended: str, case: str) -> bool:
        if word.lower() in SHORTHAND:
            return False
        if mended in lexicon.CONDITIONS_AND_MEDICINES:
            return True
        if mended in _HEALTH_WORDS:
            return word.islower() and len(mended) > SHORT_WORD
        may_be_a_name = not word.islower() or (case == "title" and sorted(word) != sorted(mended))
        return len(word) >= LONG_WORD and self.is_common(mended) and not may_be_a_name

    def _respelt(self, word: str) -> str:
        """Only a near miss is mended, so that a rare medicine or name does not turn into a common one."""
        typed = word.lower()
        if typed in SHORTHAND or typed in self._usual or len(typed) < SHORT_WORD - 1 or not typed.isalpha():
            return SHORTHAND.get(typed, word)
        if re.search(r"(.)\1(?:ing|ed)$", typed) and self._plain(typed) != typed:
            return word  # the list has "nip", so "nipping" is no slip for "napping"
        if typed[-1] == "s" and typed[-2] not in "aiosu" and self.is_everyday(typed[:-1]):
            return self._plural(typed[:-1]) or word  # one that the list lacks stays, as does "nans" for "nan's"
        others, most = self._by_opening.get(typed[0], []), max(2, len(typed) // 4)
        near = process.extract(typed, others, scorer=OSA.distance, score_cutoff=most, limit=None)
        if len(typed) < SHORT_WORD:  # it may be initials, and a stay in "picu" is no diagnosis of pica
            near = [found for found in near if set(found[0]) == set(typed)]
        sound = _sound(typed)
        alike = [(place, other) for other, _, place in near if _sound(other) == sound or sorted(other) == sorted(typed)]
        one_slip = [
            (place, other)
            for other, slips, place in near
            if slips == 1 and len(other if other in _HEALTH_WORDS else typed) > SHORT_WORD
        ]
        return min(alike or one_slip, default=(0, word))[1]

    def _inflected(self, word: str, form: str) -> str:
        typed = self._respelt(word).lower()
        plain = self._plain(typed)
        if form == "plain":
            options = [plain]
        elif form == "s":
            options = [re.sub("(?<![aeou])y$", "ie", re.sub("(s|x|[cs]h|[dg]o)$", r"\1e", plain)) + "s"]
        else:
            options = [start + form for start in (plain, plain.removesuffix("e"), plain + plain[-1], plain[:-1] + "i")]
        return self._commonest(options, like=typed) or word

    def _plain(self, word: str) -> str:
        root = re.sub(r"(?:i?e?(?<!s)s|ing|i?ed)$", "", word)
        roots = [*(root + ending for ending in ("", "e", "y", "ie")), re.sub(r"(.)\1$", r"\1", root)]
        return (root != word and self._commonest(roots, like=word)) or word

    def _plural(self, word: str) -> str:
        plural = self._inflected(word, "s")
        return plural if plural != word else ""

    def _commonest(self, words: list[str], *, like: str) -> str:
        known = (word for word in words if word in self._usual and stem(word) == stem(like))
        return min(known, key=self._rank.__getitem__, default="")


@once
def shipped() -> Dictionary:
    return Dictionary((WEIGHTS / "words.txt").read_text("utf-8").split())


def _sound(word: str) -> str:
    """Roughly how the word is said, which is what a phonetic spelling keeps."""
    for letters, sound in _SOUNDS:
        word = re.sub(letters, sound, word)
    return word
