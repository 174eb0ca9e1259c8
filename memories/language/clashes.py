"""The ways in which two facts cannot hold together: each is one small function of the older and the newer.

When in doubt there is no clash, as a true memory that is retired is lost to the assistant without anyone being told.
"""

from datetime import timedelta

from memories.language import kinds, lexicon
from memories.language.reading import LOOSE, Reading
from memories.language.states import PLANS, WAYS_OF_LIFE
from memories.language.words import term_set
from memories.vocabulary import Category

SCHOOLING = frozenset({"school", "phase", "setting"})
TESTS = term_set("assessment test screening appointment investigated private nhs gp school paediatrician camhs")

_EVENTS = term_set("review hearing tribunal appointment meeting assessment surgery mediation panel scan")
_DIARY = term_set("booked rebooked rescheduled rearranged moved pushed shoved put postponed date brought forward")
_SUPPORT = (
    term_set("amended final section f council funded adult individual dedicated help total cut assistant panel") | PLANS
)
_SHARED_POSTS = frozenset({"one_to_one", "therapist", "doctor", "consultant", "nurse", "tuition", "worker"})
_ANOTHER = term_set("private independent group")
_GATHERINGS = term_set("club group lesson therapy")
_CONTRASTS = [term_set(pair) for pair in ("school home", "day night", "morning afternoon", "indoors outdoors")]
_PLACES = term_set("school home")
_DEGREES = term_set("mild moderate severe profound")
_PROGRESS = ("requested", "assessing", "agreed", "draft", "final")
# What a wait for one thing can end in.
_OUTCOMES = {"autism": {"neurodevelopment"}, "adhd": {"neurodevelopment"}, "epilepsy": {"seizure", "absenc"}}
# The last year before each kind of place.
_LAST_YEARS = {"secondary": {"6", "p7"}, "college": {"11", "13"}, "university": {"13", "s6"}}
# The groups of categories that could hold the same thing.
_NEIGHBOURS = (
    {Category.PROVISION, Category.PROFESSIONAL},
    {Category.PROVISION, Category.PREFERENCE, Category.BEHAVIOUR},
    {Category.PROVISION, Category.SCHOOL},
    {Category.PROVISION, Category.EHCP},
    {Category.DIAGNOSIS, Category.BEHAVIOUR},
)
_TRAITS = (Category.BEHAVIOUR, Category.PREFERENCE)


def clash(older: Reading, newer: Reading, *, side_by_side: bool) -> bool:
    """`side_by_side`: the two were said in one breath, or the newer with an "also"."""
    if newer.bygone and not newer.ended:
        return False
    return (
        _plan_moved_on(older, newer)
        or _value_changed(older, newer, side_by_side)
        or (not side_by_side and _moved_up(older, newer))
        or _amount_changed(older, newer, side_by_side)
        or _regraded(older, newer)
        or _rescheduled(older, newer)
        or _settled(older, newer)
        or ends(newer, older)
        or (not side_by_side and _resumed(older, newer))
        or _reversed(older, newer)
        or _displaced(older, newer)
    )


def related(one: Reading, two: Reading) -> bool:
    pair = {one.category, two.category}
    return len(pair) == 1 or Category.HISTORY in pair or any(pair <= group for group in _NEIGHBOURS)


def disagreements(one: Reading, two: Reading) -> set[str]:
    """The single-valued subjects to which the two give different values."""
    differing = set()
    for key in one.values.keys() & two.values.keys():
        first, second = one.values[key], two.values[key]
        # Oak Hill is not Oak Park, but "primary" (infant and junior) agrees with "junior".
        if not (first & second if key in ("phase", "lives_with") else nested(first, second)):
            differing.add(key)
    return differing


def nested(one: frozenset[str], two: frozenset[str]) -> bool:
    return bool(one and two) and (one <= two or two <= one)


def _mostly(one: frozenset[str], two: frozenset[str]) -> bool:
    return len(one & two) >= 2 and len(one & two) > 0.6 * min(len(one), len(two))


def _set_apart(one: Reading, two: Reading) -> bool:
    """Whether they speak of different places, times, plans or providers: night splints are not day splints."""
    for options in (*_CONTRASTS, PLANS - {"plan"}):
        if one.topic & options and two.topic & options and not one.topic & two.topic & options:
            return True
    return bool(one.treatments and (one.core ^ two.core) & _ANOTHER)


def _amounts_differ(one: Reading, two: Reading) -> bool:
    return any(not nested(one.amounts[kind], two.amounts[kind]) for kind in one.amounts.keys() & two.amounts.keys())


def _plan_moved_on(older: Reading, newer: Reading) -> bool:
    """A later stage of the plan, or the outcome of an appeal."""
    if "open" in older.values.get("appeal", ()) and "over" in newer.values.get("appeal", ()):
        return older.category is not Category.HISTORY or older.ahead
    if "plan_stage" not in disagreements(older, newer) or _set_apart(older, newer):
        return False
    (before,), (after,) = older.values["plan_stage"], newer.values["plan_stage"]
    if older.category is Category.HISTORY and not older.pending:
        return False
    if before == "final":
        return after in ("ceased", "none")  # a child with a plan can have a draft of the next
    if "none" in (before, after):
        return after == "final"
    return not (before in _PROGRESS and after in _PROGRESS) or _PROGRESS.index(before) < _PROGRESS.index(after)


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


def _moved_up(older: Reading, newer: Reading) -> bool:
    """A child who has started secondary school is not in Year 6. But a school may be called a college."""
    phases = newer.values.get("phase", frozenset())
    if not (older.holds and newer.holds and len(phases) == 1) or "year_group" in newer.values or newer.amounts:
        return False
    (phase,) = phases
    was_last_year = older.values.get("year_group", frozenset()) & _LAST_YEARS.get(phase, set())
    return bool(was_last_year) and older.category is Category.SCHOOL and (phase == "secondary" or newer.changed)


def _amount_changed(older: Reading, newer: Reading, side_by_side: bool) -> bool:
    """Other hours, another dose, more or less often. What a plan says and what the child gets are two things."""
    if not (older.holds and newer.holds and related(older, newer)) or older.category is Category.HISTORY:
        return False
    if older.on_paper != newer.on_paper or older.negated != newer.negated or _set_apart(older, newer):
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


def _rescheduled(older: Reading, newer: Reading) -> bool:
    """The same appointment on another date, or now in the past."""
    if not (older.ahead and older.period and newer.period):
        return False
    is_event = older.core & newer.core & _EVENTS or (older.pending and newer.pending)
    if not (is_event and nested(older.core - PLANS - LOOSE - _DIARY, newer.core - PLANS - LOOSE - _DIARY)):
        return False
    if newer.ahead:
        return older.period[1] < newer.period[0] or newer.period[1] < older.period[0]
    return newer.period[1] > older.period[0] - timedelta(days=45)


def _settled(older: Reading, newer: Reading) -> bool:
    """What was awaited or suspected has come, been refused or been ruled out."""
    if newer.pending or newer.negated or newer.bygone or "plan_stage" in older.values:
        return False
    if not (older.pending or (older.refused and newer.holds and older.category is not Category.HISTORY)):
        return False
    if newer.category is Category.DIAGNOSIS:
        verdict = newer.core.union(*(_OUTCOMES.get(term, ()) for term in newer.core))
        in_doubt = older.category is Category.DIAGNOSIS or (older.pending and older.core & TESTS)
        asked = older.conditions or older.core - TESTS
        return bool(in_doubt and asked) and asked <= verdict
    if older.category is Category.DIAGNOSIS:
        return newer.ended and bool(older.conditions) and older.conditions <= newer.core and not newer.treatments
    if not related(older, newer) or (newer.on_paper and not older.on_paper) or _amounts_differ(older, newer):
        return False
    if "school" in older.values and "school" in newer.values:
        return nested(older.values["school"], newer.values["school"])
    if newer.category is Category.HISTORY and not (newer.period or newer.ended or newer.refused):
        return False  # it may have been years ago
    awaited = older.treatments or older.gist - TESTS or older.gist.intersection(lexicon.ROLES)
    is_vague = len(awaited) == 1 and not older.treatments and len(newer.gist - newer.person) > 2
    if is_vague or (newer.category in _TRAITS and older.category not in _TRAITS):
        return awaited == newer.gist
    in_short = newer.category is older.category and newer.gist == {older.head}
    return bool(awaited) and (awaited <= newer.core or _mostly(awaited, newer.gist) or in_short)


def ends(ending: Reading, other: Reading) -> bool:
    """Whether one fact says that the other has stopped."""
    if not ending.ended or other.ended or other.bygone or other.refused or not related(ending, other):
        return False
    if ending.limit and not term_set(ending.limit) & other.topic and other.feeling != "calm":
        return False
    if other.category is Category.HISTORY and not (other.pending or other.ahead or _is_family_life(other)):
        return False
    if (other.on_paper and not ending.on_paper) or "plan_stage" in ending.values.keys() & other.values.keys():
        return False
    if _amounts_differ(ending, other) or disagreements(ending, other) or _set_apart(ending, other):
        return False
    if ending.person:
        return nested(ending.person, other.person or other.core)
    if ending.off_roll and "school" not in ending.values:
        return other.values.get("school", {"no school"}) != {"no school"}
    if "year_group" in ending.values and len(ending.gist) > 2 and "school" not in ending.values:
        return False  # "Left in Year 8" dates the ending
    if shared := ending.values.keys() & other.values.keys() - ({"year_group"} if "school" in ending.values else set()):
        return "school" in shared or not (ending.bygone or (shared <= SCHOOLING and "school" in ending.values))
    if other.category is Category.DIAGNOSIS:
        if ending.category is Category.DIAGNOSIS and ending.conditions and not ending.treatments:
            return bool(ending.conditions & other.conditions)
        return bool(other.core) and ending.core - TESTS == other.core - TESTS
    if ending.category is Category.DIAGNOSIS and ending.conditions:
        return False  # "not anxiety" does not end being anxious
    if other.person and (posts := ending.core.intersection(lexicon.ROLES)):
        return posts <= other.core and not ending.bygone and len(ending.gist - posts) <= 2
    if other.negated:
        return ending.gist == other.gist and other.category in _TRAITS  # "No longer refuses school"
    return _treatment_ends(ending, other) if ending.treatments else _habit_ends(ending, other)


def _is_family_life(reading: Reading) -> bool:
    """Filed as history, yet still going on."""
    return "lives_with" in reading.values or (reading.head == "contact" and not reading.negated)


def _treatment_ends(ending: Reading, other: Reading) -> bool:
    if other.category in _TRAITS and other.feeling != "calm":
        return False
    if (ending.core - other.core) & term_set("meeting review report prescription bottle tears"):
        return False
    is_main = other.head in ending.treatments or other.person or len(other.gist - other.treatments) <= 2
    return bool(ending.treatments & other.treatments and is_main)


def _habit_ends(ending: Reading, other: Reading) -> bool:
    gone, there = ending.gist, other.gist
    if gone <= LOOSE and other.feeling != ending.feeling:
        return False
    if (
        "medication" in gone
        and gone <= {"medication"} | ending.conditions
        and other.core.intersection(lexicon.MEDICINES)
    ):
        # With no medicine named, only one that is known to be for the same condition is meant.
        return bool(ending.conditions & other.topic or ("adhd" in gone and other.core & lexicon.ADHD_MEDICINES))
    if ending.feeling and other.feeling and (ending.feeling == "dislike") != (other.feeling == "dislike"):
        return False
    # The end of swimming lessons is not the end of loving swimming, nor the other way about.
    if {ending.feeling, other.feeling} & {"like", "dislike"} and not {ending.category, other.category} <= set(_TRAITS):
        return False
    if (
        len(gone) == 1
        and ending.core & _GATHERINGS
        and not ending.core & other.core & _GATHERINGS
        and gone != other.core
    ):
        return False  # lunch club is not lunch
    if gone == there or _mostly(gone, there):
        return bool(gone)
    if gone < there:
        return bool(gone) and (other.head in gone or len(there) == 2 or bool(ending.feeling and other.feeling))
    return (
        len(there) == 1
        and len(gone) == 2
        and there < gone
        and ending.head not in there  # a wheelchair ramp is not a wheelchair
        and ending.category is other.category is not Category.BEHAVIOUR
    )


def _resumed(older: Reading, newer: Reading) -> bool:
    """What had ended has started again. That it once ended stays true as history."""
    if older.core == {"medication"} and (older.ended or older.negated) and newer.category is Category.PROVISION:
        return newer.holds and not newer.negated and not newer.core.isdisjoint(lexicon.MEDICINES)
    happened = older.bygone or older.category is Category.HISTORY or newer.category is Category.HISTORY
    return newer.holds and not newer.negated and not happened and ends(older, newer)


def _reversed(older: Reading, newer: Reading) -> bool:
    """Loved and now hated; could not and now can."""
    if not (older.holds and newer.holds and related(older, newer)) or older.on_paper != newer.on_paper:
        return False
    if {older.category, newer.category} & {Category.HISTORY, Category.DIAGNOSIS}:
        return False
    if disagreements(older, newer) or _set_apart(older, newer) or not older.gist:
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
        return older.feeling == newer.feeling and (older.category in _TRAITS) == (newer.category in _TRAITS)
    denied, affirmed = (older, newer) if older.negated else (newer, older)
    same_act = denied.gist <= affirmed.gist and (denied.head == affirmed.head or len(denied.gist) > 1)
    same_place = denied.core & _PLACES <= affirmed.topic
    return newer.changed and same_act and same_place and not affirmed.feeling


def _displaced(older: Reading, newer: Reading) -> bool:
    """The newer names what it has taken the place of."""
    if not (older.holds and newer.holds and newer.displaced) or older.category is Category.HISTORY:
        return False
    named = newer.displaced & (older.treatments | older.conditions) or newer.displaced == older.gist
    return related(older, newer) and bool(named or _mostly(newer.displaced, older.gist)) and not older.on_paper


def could_replace(old: Reading, new: Reading) -> bool:
    """Check an extractor's claim that one fact replaces another, which it may know from words that are in neither."""
    if (new.pending and not old.pending) or (new.bygone and not new.ended) or (old.on_paper and not new.on_paper):
        return False
    if new.ended and old.core and old.core <= new.core and related(old, new):
        return True
    if old.category is Category.DIAGNOSIS:
        return bool((old.core & new.core) - TESTS) and new.category is old.category and (new.ended or old.pending)
    if old.category is Category.HISTORY and not (old.pending or old.ahead):
        return False
    meant = kinds.general_words(old.core) & new.core if new.ended else kinds.are_rivals(old.core, new.core)
    if meant and related(old, new) and old.holds and not new.negated:
        return True
    if old.values or not related(old, new) or old.on_paper != new.on_paper:
        return False  # values have been compared already
    if old.treatments and new.treatments and not old.treatments & new.treatments:
        return False
    return bool((old.core & new.core) - LOOSE - PLANS) and not new.person
