"""What kind of fact this is, judged from its wording alone."""

import re
from datetime import datetime

from memories.extraction.types import Finding
from memories.language import cues, dates, lexicon
from memories.language.amounts import split_amounts
from memories.language.standing import is_upcoming
from memories.language.states import plan_stage
from memories.language.subjects import person, values
from memories.language.words import any_of, plain, term_set, terms
from memories.vocabulary import CandidateCategory, Category, ContentType, ExtractedType, MemoryType, Status

DIRECT_CONFIDENCE = 0.8
MAX_KEY_LENGTH = 40

_PLAN = any_of(
    r"ehcp?, echp, ehcna, idp, csp, statement, ordinated support plan, annual review, section [a-k], needs assessment, "
    r"statutory assessment, ^(?:\w+ )?plan, (?:the|his|her|their) plan, personal budget, working document, top-up, "
    r"eotas"
)
_EVENT = any_of(
    r"^(?:was|had|has had|spent|moved|came|passed|failed|scored|lives|born), exclu(?:ded|sions?), "
    r"suspen(?:ded|sions?), tribunal, "
    r"appeal\w*, surgery, operation, adopted, foster\w*, died, bullied, premature\w*, hospital, guardianship, "
    r"separated, divorced"
)
_SCHOOLING = any_of(
    r"^(?:is |now |currently |is now )?(?:in|at) (?:year|yr|reception|[psy]\d+), home[ -]?(?:educat|school)\w*, "
    r"mainstream, "
    r"(?:attends|attended|goes to|at|to|joined|left|started) (?:[\w'-]+ )*?(?:primary|academy|college|nursery"
    r"|infants?|juniors?|high|"
    r"grammar|secondary|pre-?school|sixth form|special school|resource base|pru), ysgol, a place at, "
    r"school is (?-i:[A-Z])\w+, "
    r"(?:attends|attended|goes to|started at) (?-i:[A-Z])[\w']+(?! .*(?:club|group|therapy))"
)
_ATTENDS = re.compile(
    r"(?:(?:is |has )?(?:now |being )?(?:home[ -]?(?:educat|school)|in (?:year \d|reception$|[ps]\d))"
    r"|(?:attends|(?:has )?(?:started at|joined)|goes to) (?:\S+ ){1,3}(?:primary|academy|high|juniors?|infants?)\b)",
    re.I,
)
_PLAN_NEWS = any_of("ehcp, idp, needs assessment, (?:council|la) .{1,20} to assess\\w*")
_HOLDS_POST = re.compile(r"[\w: -]{2,40} is (?:now )?(?:Mrs?|Ms|Miss|Dr)\b|Has (?:Mrs?|Ms|Miss) \S+ as ")
_LIKING = any_of(
    r"prefers?, wants to, communicates?, makaton, pecs, bsl, signs, non-?(?:verbal|speaking), ^needs, "
    r"will only (?:eat|wear|drink), "
    r"only (?:eats|wears|drinks), eats only, sensitive to, best, responds"
)
_SUPPORT = any_of(
    r"^(?:takes|uses|wears|receives|gets|stopped|started|attends|goes to), therapy, support, interventions?, "
    r"extra time, scribe, "
    r"reader, laptop, timetable, breaks, group, club, sessions?, respite, transport, taxi, prescribed, \d+ ?mg, "
    r"pass, card, aids?, "
    r"wheelchair, payments?, dla, recommended, requested, allowed, provided, plan, programme, room, lessons a week, "
    r"medication"
)
_ILLNESS = any_of(
    r"diagnos\w+, syndrome, disorder, disease, allerg\w+, ruled out, ^(?:suspected|possible), "
    r"\w+(?:itis|osis|plasia|aemia|pathy|plegia)"
)

_SAFETY = frozenset({"allergy", "seizure", "epilepsy", "medication", "run_off", *lexicon.MEDICINES})
_DANGER = any_of(
    r"\d+ ?(?:mg|mcg), prescribed, runs? (?:out )?(?:in)?to (?:the )?(?:roads?|traffic), "
    r"(?:no|little) (?:sense|awareness) of danger, "
    r"escapes?, absences, (?:takes|on) \w+(?:zepam|pine|tine|done|zole|olol|mide|dine|cin|pram)"
)

_DECISION = any_of(
    r"refus(?:ed|al), rejected, declined, turned down, denied, agreed, approved, granted, upheld, decided, awarded, "
    r"conceded, "
    r"quashed, ordered, overturned, ceased, dismissed"
)
_ANALYSIS = any_of(
    r"(?:per)?centile, scor(?:ed?|es), (?:reading|spelling|developmental) age, iq, (?:below|above) average, "
    r"average range, "
    r"(?:years?|months) behind, working at, attendance (?:is|was|of|has), screen(?:er|ing) (?:showed|found), wisc, "
    r"gmfcs"
)
_REFERENCE = any_of(
    r"(?:see|refer to|set out in|detailed in|described in|listed in|recorded in|copy of) (?:[\w']+ ){0,5}(?:report"
    r"|letter|appendix|minutes|plan|document), "
    r"(?:report|letter|minutes|document) (?:is |are |was )?(?:dated|from|of|by|kept|held|on file), "
    r"has an? (?:\w+ ){0,3}(?:report|letter), https?://\S+"
)
_HAPPENED = any_of(
    r"^(?:was|had|started|moved|joined|left|discharged|diagnosed), was (?:held|issued), tribunal, hearing is, "
    r"review is, appointment"
)
_RULE = any_of("must, allowed, not permitted, policy, rule, entitled, requires?, exempt")
_KINSHIP = any_of(r"lives with, (?:best )?friends? (?:is|with|called), close to, contact with, carers?, cared for by")
_OVERVIEW = any_of("overall, generally, in general, in summary, progress, has always")


def describe(text: str, *, said_at: datetime, category: Category | None = None) -> Finding:
    """A fact that someone wrote themselves. Its wording is kept; all else is inferred."""
    category = category or infer_category(text)
    pending = cues.is_pending(plain(text), category) or is_upcoming(text, category, said_at)
    ended = not pending and cues.is_ended(plain(text), category)
    return Finding(
        fact=text,
        category=category,
        status=Status.PENDING if pending else Status.CURRENT,
        key=key_of(text, category),
        confidence=DIRECT_CONFIDENCE,
        said_at=said_at,
        ended=ended,
        pinned=not ended and is_safety_fact(text),
        raw_category=candidate_category(text, category, pending=pending),
    )


def infer_category(fact: str) -> Category:
    said = term_set(fact)
    is_post = bool(said.intersection(lexicon.ROLES))
    is_treatment = bool(said.intersection(lexicon.THERAPIES) or said.intersection(lexicon.MEDICINES))
    signs = (
        (
            Category.PROFESSIONAL,
            (is_post or is_treatment or re.search(r"\b(?:Mrs?|Ms|Miss|Dr) ", fact))
            and person(fact)
            and not said.intersection(lexicon.MEDICINES),
        ),
        (Category.EHCP, _PLAN.search(fact)),
        (Category.PREFERENCE, said & {"like", "dislike", "calm"}),
        (Category.DIAGNOSIS, not is_treatment and (said.intersection(lexicon.CONDITIONS) or _ILLNESS.search(fact))),
        (Category.HISTORY, _EVENT.search(fact)),
        (Category.PROVISION, is_treatment),
        (Category.SCHOOL, _SCHOOLING.search(fact)),
        (Category.PREFERENCE, _LIKING.search(fact)),
        (Category.PROVISION, _SUPPORT.search(fact)),
        (Category.PROFESSIONAL, is_post and re.search(r"\b(?:sees?|under|referred|has an?|waiting)\b", fact, re.I)),
        (Category.PROFESSIONAL, re.match(r"(?:Is under|Sees) ", fact)),
        (Category.PROVISION, re.match("Has ", fact) and re.search(r"\b(?:weekly|monthly|a week|\w+days)\b", fact)),
        (Category.PROVISION, cues.AWAITED.search(fact) or re.match(r"No longer (?:uses|takes|wears) ", fact)),
        (Category.SCHOOL, re.match(r"(?:Is )?(?:[Ss]tudies|[Ss]tudying|[Rr]esitting|No longer attends) ", fact)),
        (Category.HISTORY, re.search(rf"\b(?:in|on) (?:\d+ )?(?:{dates.MONTH}|\d{{4}})\b", fact, re.I)),
        (Category.PROVISION, re.match(r"Has an? ", fact)),
    )
    return next((category for category, sign in signs if sign), Category.BEHAVIOUR)


def refiled(fact: str, category: Category) -> Category:
    """The category that the wording demands, if it demands one. What a fact can replace depends on it."""
    if category is Category.HISTORY:
        return category
    if _ATTENDS.match(fact) and values(fact, Category.SCHOOL).keys() & {"school", "year_group"}:
        return Category.SCHOOL
    if (
        re.match(r"(?:Has|Is) ", fact)
        and len(said := terms(fact)) == 1
        and said[0] in lexicon.CONDITIONS.keys() - {"anxiety"}
    ):
        return Category.DIAGNOSIS
    if _PLAN_NEWS.search(fact) and plan_stage(fact):
        return Category.EHCP
    if (
        category is not Category.DIAGNOSIS
        and _HOLDS_POST.match(fact)
        and values(fact, Category.PROFESSIONAL).keys() & _NAMED
    ):
        return Category.PROFESSIONAL
    return category


def subjects(fact: str, category: Category) -> frozenset[str]:
    """Every key that a fact touches: "In Year 6 at Thornleigh Junior" has `school` and `year_group`."""
    return frozenset(_keys(fact, category))


def key_of(fact: str, category: Category, suggested: str = "") -> str:
    """A short slug for what the fact is mainly about. An extractor's suggestion counts where no rule knows better."""
    slug = suggested if re.fullmatch(r"[a-z]+(?:_[a-z]+){0,2}", suggested) else ""
    if slug in ("school", "year_group", "senco", "class_teacher", "support_hours"):
        slug = ""  # other code acts on these, so only the wording can earn them
    return next(iter(_keys(fact, category)), slug or _FALLBACK_KEYS.get(category, category.value))[:MAX_KEY_LENGTH]


_FALLBACK_KEYS = {Category.SCHOOL: "schooling"}
_THEMES = {
    "food": term_set("eat food meal dinner lunch drink"),
    "sleep": term_set("sleep bedtime wakes"),
    "communication": term_set("speak communicates makaton pecs bsl non-verbal"),
    "sensory": term_set("noise smell lights texture seams labels sensory"),
    "interests": frozenset({"like"}),
    "calming": frozenset({"calm"}),
    "triggers": frozenset({"dislike"}),
}
_NAMED = {*lexicon.CONDITIONS, *lexicon.THERAPIES, *lexicon.MEDICINES, *lexicon.ROLES} - {
    "teacher",
    "worker",
    "officer",
}
_NAMED |= {"review", "exclusion", "suspension", "allergy", "seizure", "run_off", "meltdown", "medication", "transport"}


def _keys(fact: str, category: Category) -> list[str]:
    fact = plain(fact).rstrip(". ")
    said = terms(fact)
    keys = sorted(values(fact, category).keys() - {"phase"}, key=lambda key: key != "school")
    named = [term for term in said if term in _NAMED]
    if category in (Category.PROVISION, Category.EHCP) and "hours" in split_amounts(fact)[0]:
        of_support = not named and (
            category is Category.EHCP or re.search(r"\b(?:support|help|hours(?: a week)?$)", fact)
        )
        if "one_to_one" in named or of_support:
            keys.insert(0, "support_hours")
    if (
        cues.BYGONE.search(fact)
        or cues.is_ended(fact, category)
        or cues.is_pending(fact, category)
        or category is Category.HISTORY
    ):
        # Neither a school that has been left nor one that is hoped for is the school attended.
        keys = [key for key in keys if key not in ("school", "year_group", "senco", "class_teacher", "support_hours")]
    if category is not Category.PROFESSIONAL:
        named = [term for term in named if term not in lexicon.ROLES]
    named = [term for term in named if term not in ("senco", "class_teacher")]
    if category in (Category.PREFERENCE, Category.BEHAVIOUR):
        named += [theme for theme, signs in _THEMES.items() if signs.intersection(said)]
    return keys + named


def is_safety_fact(fact: str) -> bool:
    """Allergies, seizures, medication and running off: what the assistant must always be told."""
    return bool(_SAFETY & term_set(fact) or _DANGER.search(fact))


def memory_type(fact: str, category: Category, content_type: ContentType) -> MemoryType:
    if _ANALYSIS.search(fact):
        return MemoryType.ANALYSIS
    if category not in (Category.BEHAVIOUR, Category.PREFERENCE) and _DECISION.search(fact):
        return MemoryType.DECISION
    if content_type is ContentType.REFERENCE or _REFERENCE.search(fact):
        return MemoryType.REFERENCE
    if category is Category.HISTORY and not _KINSHIP.search(fact):
        return MemoryType.EVENT
    return MemoryType.EVENT if _HAPPENED.search(fact) and re.search(r"\b(?:19|20)\d\d\b", fact) else MemoryType.FACT


def extracted_type(fact: str, category: Category, *, pending: bool) -> ExtractedType:
    if category is not Category.DIAGNOSIS and (
        pending or re.search(r"\b(?:wants?|hopes?|plans?|intends?) to\b", fact, re.I)
    ):
        return ExtractedType.INTENT
    if category is Category.PROFESSIONAL or _KINSHIP.search(fact):
        return ExtractedType.RELATIONSHIP
    return ExtractedType.PREFERENCE if category is Category.PREFERENCE else ExtractedType.FACT


def candidate_category(fact: str, category: Category, *, pending: bool) -> CandidateCategory:
    kind = memory_type(fact, category, ContentType.CONVERSATION)
    signs = (
        (CandidateCategory.DECISION, kind is MemoryType.DECISION),
        (CandidateCategory.STATUS, pending or cues.is_ended(fact, category)),
        (CandidateCategory.RELATIONSHIP, category is Category.PROFESSIONAL or _KINSHIP.search(fact)),
        (CandidateCategory.EVENT, kind is MemoryType.EVENT),
        (CandidateCategory.POLICY, cues.ON_PAPER.search(fact) or _RULE.search(fact)),
        (CandidateCategory.SUMMARY, kind is MemoryType.ANALYSIS or _OVERVIEW.search(fact)),
        (CandidateCategory.ENTITY, category is Category.SCHOOL and "school" in values(fact, category)),
        (CandidateCategory.STATUS, category in (Category.EHCP, Category.SCHOOL)),
    )
    return next((kind for kind, sign in signs if sign), CandidateCategory.FACT)
