"""How a new fact stands to a child's memories: it repeats one, contradicts some, or is simply new.

Each way in which two facts can clash is one small function of the older and the newer. The store decides which stays.
When in doubt there is no clash: a true memory that is retired is lost to the assistant without anyone being told.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from memories.extraction.types import Finding, Known
from memories.language import cues, lexicon
from memories.language.reading import Reading, read
from memories.language.subjects import PLANS
from memories.language.words import term_set, traces
from memories.vocabulary import Category, Status

_LOOSE = term_set("school home class classroom time day night people other children therapy lesson group club hour own")
_TESTS = term_set("assessment assessed test tested testing screening appointment investigated private nhs gp school")
_EVENTS = term_set("annual review, review hearing tribunal appointment meeting assessment surgery mediation panel")
_NOT_EXCLUSIVE = ("one_to_one", "therapist", "doctor", "consultant", "nurse", "tuition", "worker", "mentoring")
_SCHOOLING = frozenset({"school", "phase", "setting"})
# An ending or an opposite reaches only the categories that could hold the same thing.
_NEIGHBOURS = (
    {Category.PROVISION, Category.PROFESSIONAL},
    {Category.PROVISION, Category.PREFERENCE, Category.BEHAVIOUR},
    {Category.PROVISION, Category.SCHOOL},
    {Category.PROVISION, Category.EHCP},
    {Category.DIAGNOSIS, Category.BEHAVIOUR},
)


@dataclass(frozen=True)
class Verdict:
    same: UUID | None = None  # a memory that already says this
    conflicts: tuple[UUID, ...] = ()  # memories that cannot hold together with it


def compare(finding: Finding, known: Sequence[Known]) -> Verdict:
    new = read(finding.fact, finding.category, pending=finding.status is Status.PENDING, ended=finding.ended)
    added = bool(cues.ADDITION.search(f"{finding.fact} {finding.quote}"))
    same: list[tuple[bool, UUID]] = []
    conflicts = []
    for memory in _shortlist(finding, new, known):
        old = read(memory.fact, memory.category, pending=memory.status is Status.PENDING)
        is_news = finding.said_at >= memory.confirmed_at
        older, newer = (old, new) if is_news else (new, old)
        identical = memory.fact.casefold() == finding.fact.casefold()
        if identical or _says_no_more(new, old):
            same.append((identical, memory.id))
        elif (
            _clash(older, newer, side_by_side=added or finding.said_at == memory.confirmed_at)
            or (is_news and _sharpens(old, new))
            or (memory.id in finding.replaces and _could_replace(old, new))
        ):
            conflicts.append(memory.id)
    return Verdict(max(same, key=lambda match: match[0])[1] if same else None, tuple(conflicts))


def resembles(fact: str, other: str) -> bool:
    """Whether one fact might be the other reworded. It errs towards yes, so that what was deleted stays deleted."""
    one, two = read(fact, Category.SCHOOL), read(other, Category.SCHOOL)
    if any(not one.values[key] & two.values[key] for key in one.values.keys() & two.values.keys() - {"phase"}):
        return False
    if one.person and two.person and not one.person & two.person:
        return False
    first, second = one.topic - _LOOSE or one.topic, two.topic - _LOOSE or two.topic
    shared = first & second
    if shared.intersection(lexicon.CONDITIONS) or shared.intersection(lexicon.MEDICINES):
        return True
    if not first or not second:
        return term_set(fact) == term_set(other)
    return len(shared) > min(len(first), len(second)) / 2


def is_school_move(old: str, new: str) -> bool:
    """Whether `new` says that the child has left the school in `old`, and not just moved up a year or plans to go."""
    before = read(old, Category.SCHOOL, pending=cues.is_pending(old, Category.SCHOOL))
    after = read(new, Category.SCHOOL, pending=cues.is_pending(new, Category.SCHOOL))
    if not before.holds or not before.values.keys() & _SCHOOLING:
        return False
    if after.ended:
        return _ends(after, before)
    return after.holds and bool(_disagreements(before, after) & {"school", "phase"})


def _shortlist(finding: Finding, new: Reading, known: Sequence[Known]) -> Iterator[Known]:
    """The memories worth reading closely. Looking for scraps of text is about a hundred times quicker than reading."""
    scraps = {scrap for term in new.topic | new.displaced for scrap in traces(term)}
    for memory in known:
        text = memory.fact.lower()
        if (
            memory.id in finding.replaces
            or (memory.key and (memory.key == finding.key or memory.key in new.values))
            or (memory.category is finding.category and memory.category in (Category.SCHOOL, Category.EHCP))
            or not new.topic
            or any(scrap in text for scrap in scraps)
        ):
            yield memory


def _related(one: Reading, two: Reading) -> bool:
    pair = {one.category, two.category}
    return len(pair) == 1 or Category.HISTORY in pair or any(pair <= group for group in _NEIGHBOURS)


def _disagreements(one: Reading, two: Reading) -> set[str]:
    differing = {key for key in one.values.keys() & two.values.keys() if not one.values[key] & two.values[key]}
    if "school" in one.values and "school" in two.values and not _nested(one.values["school"], two.values["school"]):
        differing.add("school")  # Oak Hill is not Oak Park
    if one.person and two.person and not _nested(one.person, two.person):
        differing |= {key for key, value in one.values.items() if value == one.person and key in two.values}
    return differing


def _nested(one: frozenset[str], two: frozenset[str]) -> bool:
    return bool(one and two) and (one <= two or two <= one)


def _amounts_differ(one: Reading, two: Reading) -> bool:
    return any(not _nested(one.amounts[kind], two.amounts[kind]) for kind in one.amounts.keys() & two.amounts.keys())


def _dates_differ(one: Reading, two: Reading) -> bool:
    return bool(one.period and two.period and (one.period[1] < two.period[0] or two.period[1] < one.period[0]))


def _says_no_more(new: Reading, old: Reading) -> bool:
    """Whether the memory already holds all that the new fact says."""
    if new.category is old.category is Category.DIAGNOSIS and new.pending and old.holds and not old.negated:
        return bool(new.core - _TESTS) and new.core - _TESTS <= old.core  # suspected never replaces diagnosed
    standing = [(r.pending, r.ended or r.bygone, r.negated, r.refused, r.on_paper) for r in (new, old)]
    if standing[0] != standing[1] or not _related(new, old) or _disagreements(new, old):
        return False
    if new.feeling != old.feeling and (new.feeling or old.feeling == "dislike"):
        return False
    if any(not amount <= old.amounts.get(kind, frozenset()) for kind, amount in new.amounts.items()):
        return False
    if new.period and not (old.period and new.period[0] <= old.period[0] and old.period[1] <= new.period[1]):
        return False
    if new.values.keys() - {"phase"} and new.values.keys() - {"phase"} <= old.values.keys():
        told = frozenset().union(*new.values.values(), *map(term_set, new.values))
        if new.topic - told - _LOOSE - _KINDS_OF_SCHOOL <= old.topic:
            return True
    if new.topic == old.topic:
        return bool(new.topic or new.amounts)
    # "Has autism" adds nothing to "Has autism and ADHD", but is no repeat of "Takes melatonin for autism".
    extra = old.topic - new.topic
    narrowed = new.negated or new.ended or new.feeling or new.category in (Category.BEHAVIOUR, Category.EHCP)
    if narrowed:
        return (
            bool(new.core)
            and new.topic <= old.topic
            and (extra <= _LOOSE or (new.core == old.core and not new.negated))
        )
    return (
        bool(new.topic)
        and new.category is old.category
        and new.topic <= old.core
        and bool(new.person) == bool(old.person)
    )


_KINDS_OF_SCHOOL = term_set("primary secondary junior infant high academy college nursery year pupil")


def _sharpens(old: Reading, new: Reading) -> bool:
    """ "Has weekly speech therapy" takes the place of "Has speech therapy"."""
    more_exact = len(new.amounts) > len(old.amounts) or (new.period and old.period and new.period != old.period)
    return bool(more_exact) and old.topic == new.topic and old.category is new.category and _says_no_more(old, new)


def _clash(older: Reading, newer: Reading, *, side_by_side: bool) -> bool:
    if newer.bygone and not newer.ended:
        return False
    return (
        _value_changed(older, newer, side_by_side)
        or _amount_changed(older, newer, side_by_side)
        or _rescheduled(older, newer)
        or _settled(older, newer)
        or _ends(newer, older)
        or (newer.holds and not older.bygone and _ends(older, newer))  # it has started again
        or _reversed(older, newer)
        or (newer.holds and older.holds and _related(older, newer) and _nested(newer.displaced, older.core - _LOOSE))
    )


def _value_changed(older: Reading, newer: Reading, side_by_side: bool) -> bool:
    """Another school, year group, SENCO, stage of the plan ..."""
    changed = _disagreements(older, newer)
    if "plan_stage" in changed:
        # A child with a plan can have a draft of the next one, and what happened stays true.
        has_plan = older.values["plan_stage"] == {"final"}
        if has_plan:
            return newer.values["plan_stage"] <= {"ceased", "none"} and older.category is not Category.HISTORY
        return older.category is not Category.HISTORY or older.pending
    if not (older.holds and newer.holds) or older.on_paper != newer.on_paper:
        return False
    if older.negated != newer.negated:
        changed &= {"sleep", "toileting", "attendance", "speech", "school"}
    if side_by_side:
        changed -= {*_NOT_EXCLUSIVE, "class_teacher"}
    if any("days" in r.amounts or "weekday" in r.amounts for r in (older, newer)):
        # Some days here and some there; but a nursery is left behind.
        if older.values.get("phase") != {"nursery"} or "days" in newer.amounts:
            changed -= _SCHOOLING | set(_NOT_EXCLUSIVE)
    return bool(changed)


def _same_thing(older: Reading, newer: Reading) -> bool:
    if older.treatments or newer.treatments:
        if older.treatments and newer.treatments:
            others = (older.core ^ newer.core) - _LOOSE
            return (
                older.treatments == newer.treatments
                and not others & _ELSEWHERE
                and (_nested(older.core - _LOOSE, newer.core - _LOOSE) or older.treatments.isdisjoint({"tuition"}))
            )
        # Hours that are not said to be of anything are hours of support.
        bare = newer if older.treatments else older
        return older.treatments | newer.treatments == {"one_to_one"} and not bare.core - _LOOSE - PLANS - _SUPPORT
    first, second = older.core - _LOOSE - PLANS - _SUPPORT, newer.core - _LOOSE - PLANS - _SUPPORT
    return _nested(first, second) or (not first and not second)


_ELSEWHERE = term_set("private privately independent group")
_SUPPORT = term_set("amended final section f council funded funding adult individual dedicated about actually")


def _amount_changed(older: Reading, newer: Reading, side_by_side: bool) -> bool:
    """Other hours, another dose, more or less often. What a plan says and what the child gets are two things."""
    if not (older.holds and newer.holds) or older.on_paper != newer.on_paper or not _related(older, newer):
        return False
    if Category.HISTORY is older.category or older.negated != newer.negated:
        return False
    changed = {
        kind for kind in older.amounts.keys() & newer.amounts.keys() if older.amounts[kind] != newer.amounts[kind]
    }
    return bool(changed - ({"weekday", "minutes"} if side_by_side else set())) and _same_thing(older, newer)


def _rescheduled(older: Reading, newer: Reading) -> bool:
    """The same appointment on another date."""
    return (
        older.ahead
        and bool(older.core & newer.core & _EVENTS or (older.pending and newer.pending))
        and (_dates_differ(older, newer) or (not newer.ahead and bool(newer.period)))
        and _nested(older.core - PLANS - _LOOSE, newer.core - PLANS - _LOOSE)
    )


def _settled(older: Reading, newer: Reading) -> bool:
    """What was awaited or suspected has come, been refused or been ruled out."""
    if not (older.pending or older.refused) or newer.pending or newer.negated or newer.bygone:
        return False
    if older.refused and (older.category is Category.HISTORY or not newer.holds):
        return False
    if older.category is Category.DIAGNOSIS:
        awaited = older.conditions or older.core - _TESTS
        return (newer.category is Category.DIAGNOSIS or newer.ended) and bool(awaited) and awaited <= newer.core
    if not _related(older, newer) and not (
        newer.category is Category.DIAGNOSIS and older.conditions & newer.conditions
    ):
        return False
    if "plan_stage" in older.values or (newer.on_paper and not older.on_paper) or _amounts_differ(older, newer):
        return False
    if "school" in older.values and "school" in newer.values:
        return _nested(older.values["school"], newer.values["school"])
    awaited = older.conditions or older.treatments or older.core - _LOOSE - _TESTS
    return bool(awaited) and (awaited <= newer.core or _mostly(awaited, newer.core - _LOOSE))


def _mostly(one: frozenset[str], two: frozenset[str]) -> bool:
    return len(one & two) >= 2 and len(one & two) / min(len(one), len(two)) > 0.6


def _ends(ending: Reading, other: Reading) -> bool:
    """Whether one fact says that the other has stopped."""
    if not ending.ended or other.ended or other.bygone or other.negated or other.refused or not _related(ending, other):
        return False
    if other.category is Category.HISTORY and not (other.pending or other.values):
        return False
    if other.on_paper and not ending.on_paper:
        return False
    if _amounts_differ(ending, other) or _disagreements(ending, other) - {"plan_stage"}:
        return False
    if ending.feeling and other.feeling and (ending.feeling == "dislike") != (other.feeling == "dislike"):
        return False
    if ending.person:
        return _nested(ending.person, other.person or other.core) or bool(ending.person & other.person)
    if ending.values.keys() & other.values.keys() - {"phase", "setting", "plan_stage"}:
        return not ending.bygone or "school" in ending.values
    if other.category is Category.DIAGNOSIS and ending.category is not Category.DIAGNOSIS:
        return bool(other.core) and ending.core - _TESTS == other.core
    if ending.treatments:
        return bool(ending.treatments & other.treatments) and not (ending.core ^ other.core) & _ELSEWHERE
    if ending.category is Category.DIAGNOSIS and ending.conditions:
        return other.category is Category.DIAGNOSIS and bool(ending.conditions & other.conditions)
    gone, there = ending.core - _LOOSE or ending.core, other.core - _LOOSE or other.core
    if (
        gone <= {"medication"} | ending.conditions
        and "medication" in gone
        and other.core.intersection(lexicon.MEDICINES)
    ):
        return ending.conditions <= other.topic
    return _nested(gone, there) or _mostly(gone, there)


def _reversed(older: Reading, newer: Reading) -> bool:
    """Loved and now hated; could not and now can."""
    if not (older.holds and newer.holds and _related(older, newer)) or older.category is Category.HISTORY:
        return False
    if older.on_paper != newer.on_paper or _disagreements(older, newer):
        return False
    first, second = older.core - _LOOSE, newer.core - _LOOSE
    if older.feeling and newer.feeling:
        averse = [(r.feeling == "dislike") != r.negated for r in (older, newer)]
        return averse[0] != averse[1] and bool(first) and first == second
    if older.negated == newer.negated or bool(older.feeling) != bool(newer.feeling):
        return False
    # "Does not speak at school" and "Speaks at home" both hold.
    places = [r.topic & {"school", "home"} for r in (older, newer)]
    if all(places) and places[0] != places[1]:
        return False
    denied, affirmed = (first, second) if older.negated else (second, first)
    return bool(denied) and denied <= affirmed and older.topic - older.core <= newer.topic


def _could_replace(old: Reading, new: Reading) -> bool:
    """Check an extractor's claim that one fact replaces another, which it may know from words that are in neither."""
    if (new.pending and not old.pending) or new.bygone or old.on_paper != new.on_paper or not _related(old, new):
        return False
    if old.category is Category.DIAGNOSIS:
        return bool(old.core & new.core) and (new.ended or old.pending)
    if old.category is Category.HISTORY and not (old.pending or old.ahead):
        return False
    if old.values and new.values:
        return False  # their values have been compared already
    if old.treatments and new.treatments and not old.treatments & new.treatments:
        return False
    return bool((old.core & new.core) - _LOOSE - PLANS) and bool(old.person) == bool(new.person)
