"""Which things are of one kind: what "the stimulant" may mean, and what a new medicine or aid may have replaced."""

from memories.language import lexicon
from memories.language.words import term_set

_STIMULANTS = "methylphenidate ritalin concerta equasym medikinet xaggitin delmosart elvanse dexamfetamine"
_ANTIDEPRESSANTS = "sertraline fluoxetine citalopram escitalopram mirtazapine"
_ANTIPSYCHOTICS = "risperidone aripiprazole quetiapine olanzapine"
_ANTIEPILEPTICS = "keppra epilim lamotrigine carbamazepine topiramate ethosuximide clobazam oxcarbazepine zonisamide"
_LAXATIVES = "movicol lactulose senna picosulfate"
_ADHD_MEDICINES = " ".join(lexicon.ADHD_MEDICINES)
# "She's off her meds" must not take these with it.
_NEVER_ASSUMED = {"epipen", "midazolam", "diazepam", "inhaler", "insulin", "hydrocortisone"}

# A general word, and the things that a parent may mean by it.
_GENERAL = {
    term: term_set(things)
    for general, things in {
        "medication": " ".join(lexicon.MEDICINES.keys() - _NEVER_ASSUMED),
        "adhd": _ADHD_MEDICINES,
        "stimulant": _STIMULANTS,
        "antidepressant, ssri": _ANTIDEPRESSANTS,
        "antipsychotic": _ANTIPSYCHOTICS,
        "epilepsy, seizure, anticonvulsant": _ANTIEPILEPTICS,
        "sleep": "melatonin promethazine",
        "laxative, sachets": _LAXATIVES,
        "reflux": "omeprazole, lansoprazole, gaviscon",
        "signing": "makaton, bsl, signalong",
        "symbols": "pecs",
        "chair": "wheelchair, powerchair",
        "frame": "walker, rollator",
        "tube": "nasogastric, gastrostomy",
        "transport": "taxi, bus, minibus",
        "aids": "hearing aids",
        "overnights": "respite",
    }.items()
    for term in term_set(general)
}


def _options(*needs: str) -> list[list[frozenset[str]]]:
    return [[term_set(option) for option in need.split(", " if "," in need else " ")] for need in needs]


# Each line is the ways of meeting one need. A child seldom has two of these at once, so "now" shows a change ...
_ONE_AT_A_TIME = _options(
    "concerta equasym medikinet xaggitin delmosart elvanse",
    "sertraline fluoxetine citalopram escitalopram",
    _ANTIPSYCHOTICS,
    "nasogastric gastrostomy",
    "dla pip",
    "squirrels beavers cubs scouts explorers",
    "rainbows brownies guides rangers",
    "injections pump",
)
# ... but may well have two of these, so only "instead" or "switched" does.
_SIDE_BY_SIDE = _options(
    _ADHD_MEDICINES + " dexamfetamine clonidine",
    _ANTIDEPRESSANTS,
    _ANTIEPILEPTICS,
    _LAXATIVES,
    "melatonin promethazine clonidine",
    "omeprazole lansoprazole gaviscon",
    "pecs, makaton, bsl, signalong, aac, proloquo, grid, eye gaze, podd, communication book",
    "manual, powered, powerchair, buggy, walker, frame, rollator, sticks, crutches",
    "splints, insoles, piedro, casts",
    "hearing aids, implants, baha",
    "glasses, contact lenses",
    "ear defenders, earplugs, headphones",
    "scribe, laptop, chromebook, dictation, typing",
    "overlay, reading pen, tinted, reader",
    "taxi, bus, minibus, train",
    "respite, direct payments",
    "counselling, cbt, play therapy, art therapy, drama therapy, psychotherapy, elsa",
    "cot, safety bed, bunk",
)

# Equipment and services: one of these words is enough to say which arrangement is meant.
AIDS = term_set(
    """taxi minibus wheelchair powerchair buggy walker crutches splints insoles hoist helmet harness reins glasses patch
    laptop chromebook ipad scribe overlay cushion blanket vest fidget chewy timer slope aac pecs makaton respite dla pip
    nurture escort chaperone nasogastric gastrostomy catheter oxygen cpap injections pump dummy nappies earplugs,
    ear defenders, exit card"""
)


def general_words(things: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word, meant in _GENERAL.items() if meant & things)


def are_rivals(old: frozenset[str], new: frozenset[str], *, one_at_a_time: bool = False) -> bool:
    """Whether the two name different ways of meeting the same need."""
    for options in _ONE_AT_A_TIME if one_at_a_time else _ONE_AT_A_TIME + _SIDE_BY_SIDE:
        before, after = ({option for option in options if option <= said} for said in (old, new))
        if before and after and not before & after:
            return True
    return False
