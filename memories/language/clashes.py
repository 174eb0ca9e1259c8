"""The ways in which two facts cannot hold together: each is one small function of the older and the newer.

Changes of value are here; `progress` and `stopping` have the rest.
When in doubt there is no clash, as a true memory that is retired is lost to the assistant without anyone being told.
"""

from memories.language import kinds, lexicon
from memories.language.likeness import SCHOOLING, TESTS, TRAITS, disagreements, mostly, nested, related, set_apart
from memories.language.progress import moved_up, plan_moved_on, rescheduled, settled
from memories.language.reading import LOOSE, Reading
from memories.language.states import PLANS, WAYS_OF_LIFE
from memories.language.stopping import ends, resumed
from memories.language.words import term_set
from memories.vocabulary import Category

_SUPPORT = (
    term_set("amended final section f council funded adult individual dedicated help total cut assistant panel") | PLANS
)
_SHARED_POSTS = frozenset({"one_to_one", "therapist", "doctor", "consultant", "nurse", "tuition", "worker"})
_PLACES = term_set("school home")
_DEGREES = term_set("mild moderate severe profound")


def clash(older: Reading, newer: Reading, *, side_by_side: bool) -> bool:
    """`side_by_side`: the two were said in one breath, or the newer with an "also"."""
    if newer.bygone and not newer.ended:
        return False
    return (
        plan_moved_on(older, newer)
        or _value_changed(older, newer, side_by_side)
        or (not side_by_side and moved_up(older, newer))
        or _amount_changed(older, newer, side_by_side)
        or _regraded(older, newer)
        or rescheduled(older, newer)
        or settled(older, newer)
        or ends(newer, older)
        or (not side_by_side and resumed(older, newer))
        or _reversed(older, newer)
        or _displaced(older, newer)
    )


def _value_changed(older: Reading, newer: Reading, side_by_side: bool) -> bool:
    """Another school, year group, SENCO, timetable ..."""
    changed = disagreements(older, newer) - {"plan_stage", "appeal"}
    if "attendance" in changed and "absent" in older.values["attendance"]:
        return newer.holds  # "Has not been to school since March" is worded as an ending, but is how things stood
    if not (older.holds and newer.holds) or older.on_paper != newer.on_paper:
        return False
    if older.category is Category.HISTORY:
        changed &= {"lives_with", "lives_in", "attendance"}
    if older.negated != newer.negated:
        changed &= WAYS_OF_LIFE | ({"school"} if older.category is newer.category else set())
    if side_by_side:
        changed -= {*_SHARED_POSTS, "class_teacher", "travel", "lives_with"}
    if any("days" in one.amounts or "weekday" in one.amounts for one in (older, newer)):
        # Some days here and some there; but a nursery is left behind.
        outgrown = "nursery" in older.values.get("phase", ()) and "days" not in newer.amounts
        changed -= {*_SHARED_POSTS, "class_teacher", "lives_with", *(() if outgrown else SCHOOLING)}
    return bool(changed)


def _amount_changed(older: Reading, newer: Reading, side_by_side: bool) -> bool:
    """Other hours, another dose, more or less often. What a plan says and what the child gets are two things."""
    if not (older.holds and newer.holds and related(older, newer)) or older.category is Category.HISTORY:
        return False
    if older.on_paper != newer.on_paper or older.negated != newer.negated or set_apart(older, newer):
        return False
    changed = {kind for kind, amount in older.amounts.items() if newer.amounts.get(kind, amount) != amount}
    if not changed - ({"weekday", "minutes"} if side_by_side else set()):
        return False
    first, second = older.core - LOOSE - _SUPPORT, newer.core - LOOSE - _SUPPORT
    if {first, second} <= {frozenset(), frozenset({"one_to_one"})}:
        return True  # hours that are not said to be of anything are hours of support
    if medicines := older.core.intersection(lexicon.MEDICINES):
        return medicines == newer.core.intersection(lexicon.MEDICINES)  # one dose, whoever set it
    if older.treatments or newer.treatments:
        # Maths tuition is not English tuition.
        by_subject = older.treatments & {"tuition", "one_to_one"}
        return older.treatments == newer.treatments and (not by_subject or nested(first, second))
    return nested(first, second) and (older.head == newer.head or min(len(first), len(second)) > 1)


def _regraded(older: Reading, newer: Reading) -> bool:
    """A condition that was mild and is now moderate."""
    degrees = [one.core & _DEGREES for one in (older, newer)]
    same_condition = older.category is newer.category is Category.DIAGNOSIS and older.core ^ newer.core <= _DEGREES
    return older.holds and newer.holds and same_condition and all(degrees) and not degrees[0] & degrees[1]


def _reversed(older: Reading, newer: Reading) -> bool:
    """Loved and now hated; could not and now can."""
    if not (older.holds and newer.holds and related(older, newer)) or older.on_paper != newer.on_paper:
        return False
    if {older.category, newer.category} & {Category.HISTORY, Category.DIAGNOSIS}:
        return False
    if disagreements(older, newer) or set_apart(older, newer) or not older.gist:
        return False
    first, second = older.gist, newer.gist
    if older.feeling and newer.feeling:
        opposed = ((older.feeling == "dislike") != older.negated) != ((newer.feeling == "dislike") != newer.negated)
        # "Hates swimming lessons" leaves "Loves swimming" alone, unless the parent says that it is a change.
        covers = newer.topic == older.topic or (newer.topic < older.topic and newer.feeling == "dislike")
        return opposed and nested(first, second) and len(first ^ second) <= 1 and (newer.changed or covers)
    if older.negated == newer.negated or "like" in (older.feeling, newer.feeling):
        return False
    if older.topic == newer.topic:
        # A child can have an exit card and refuse to use it.
        return older.feeling == newer.feeling and (older.category in TRAITS) == (newer.category in TRAITS)
    denied, affirmed = (older, newer) if older.negated else (newer, older)
    same_act = denied.gist <= affirmed.gist and (denied.head == affirmed.head or len(denied.gist) > 1)
    same_place = denied.core & _PLACES <= affirmed.topic
    return newer.changed and same_act and same_place and not affirmed.feeling


def _displaced(older: Reading, newer: Reading) -> bool:
    """The newer names what it has taken the place of."""
    if not (older.holds and newer.holds and newer.displaced) or older.category is Category.HISTORY:
        return False
    named = newer.displaced & (older.treatments | older.conditions) or newer.displaced == older.gist
    return related(older, newer) and bool(named or mostly(newer.displaced, older.gist)) and not older.on_paper


def could_replace(old: Reading, new: Reading, *, checked: bool) -> bool:
    """Check an extractor's claim that one fact replaces another, which it may know from words that are in neither.

    Unless it has `checked` this very memory, the two must also be visibly about the same thing.
    """
    is_of_the_plan = new.on_paper or (checked and new.category is Category.EHCP)
    if (new.pending and not old.pending) or (new.bygone and not new.ended) or (old.on_paper and not is_of_the_plan):
        return False
    if new.ended and old.core and old.core <= new.core and related(old, new):
        return True
    if old.category is Category.DIAGNOSIS:
        return bool((old.core & new.core) - TESTS) and new.category is old.category and (new.ended or old.pending)
    if old.category is Category.HISTORY and not (old.pending or old.ahead):
        return False
    if checked:
        return not (old.person and new.person and old.values and new.values)  # posts have been compared already
    meant = kinds.general_words(old.core) & new.core if new.ended else kinds.are_rivals(old.core, new.core)
    if meant and related(old, new) and old.holds and not new.negated:
        return True
    if old.values or not related(old, new) or old.on_paper != new.on_paper:
        return False  # values have been compared already
    if old.treatments and new.treatments and not old.treatments & new.treatments:
        return False
    return bool((old.core & new.core) - LOOSE - PLANS) and not new.person
