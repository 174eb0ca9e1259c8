"""The things of which a child has one at a time (a school, a year group, a SENCO), and the value a fact gives each."""

import re

from memories.language import lexicon
from memories.language.dates import without_dates
from memories.language.memo import memoised
from memories.language.states import plan_stage, states_in
from memories.language.words import NUMBER_WORDS, any_of, stem, term_set, terms, words
from memories.vocabulary import Category

Values = dict[str, frozenset[str]]

YEAR_GROUP = re.compile(
    rf"\b(?:(?:year|yr|y) ?(?P<year>1[0-4]|\d|{'|'.join(NUMBER_WORDS)})|p[1-7]|s[1-6]|primary (?P<primary>[1-7])"
    r"|reception)"
    r"\b(?! old| ago| level| work| class for| days?)",
    re.I,
)
_CAPITALISED = r"[A-ZÀ-Þ][\w'.-]*"
_SCHOOL_NAME = re.compile(
    r"(?:\b(?i:attends|attending|attended|at|to|joined|joins|left|from|started|starts|school is(?: now)?|(?:school"
    r"|pru),) "
    r"(?:the )?"
    rf"|^(?=.* is \w+ (?:new )?school))(?!Year\b|[PSY]\d)(?P<name>{_CAPITALISED}(?: (?:(?:of|the|y"
    rf"|and) )?{_CAPITALISED})*)"
)
_NAMED_SCHOOL = re.compile(rf"\bnames ({_CAPITALISED}(?: {_CAPITALISED})*)")
_LOWER_CASE_SCHOOL = re.compile(
    r"\b(?:attends|goes to|started at|moved to|joined|is at|\d at) (?!an? |the |his |her |their )"
    r"(?P<name>[a-z']+(?: (?!(?:in|on|since|for|with|and|from|now|at)\b)[a-z']+)?)",
    re.I,
)
_PART_OF_SCHOOL = re.compile(r"(?:.*\b)?(?:class|unit|base|hub|club|group|room|stream|set)\b", re.I)
_NOT_A_NAME = term_set(
    """school primary secondary junior infant high academy college nursery preschool pre special specialist mainstream
    community ce cofe rc catholic church england st saint ysgol sixth form grammar comprehensive prep year class
    reception unit base home full part time day week morning afternoon only sen send resource base pru independent
    private local hospital online boarding residential first middle upper lower level gcse btec monday tuesday wednesday
    thursday friday january february september october november december easter christmas lessons alternative provision
    language welsh regularly eotas ehcp la big 1 2 3 4 5"""
)
_PHASES = {
    "nursery": any_of("nursery, pre-?school, playgroup"),
    "infant": any_of("infants?, primary, prep, first school"),
    "junior": any_of("juniors?, primary, prep, middle school"),
    "secondary": any_of("secondary, high, grammar, comprehensive, comp, senior school, sixth form"),
    "college": any_of("college, sixth form"),
    "university": any_of("university, uni"),
}
_SETTINGS = {
    "special": any_of(r"special(?:ist)? (?:\w+ )?(?:school|college|setting)"),
    "mainstream": any_of("mainstream"),
}
_NO_SCHOOL = any_of(
    r"""home[ -]?(?:educat|school)\w*, home ed, educated at home, ehe, eotas, no school place, without a school,
    apprenticeship"""
)
# A school that is spoken of is not always the school attended.
_NOT_ATTENDANCE = any_of(
    r"""visit\w*, look(?:ed|ing) (?:a?round|at), toured, open day, prefer\w*, consult\w*, transition\w*, taster, names?,
    says, said, cannot meet, teacher, working at, before, brother, sister, near, likes?, loves?, hates?, ready for,
    as (?:an? )?(?:ap|alternative provision), across to"""
)
_JOINED = re.compile(
    r"(?:has )?(?:started|joined|transferred|moved)\b.*\b(?:at|school|primary|academy|high|college)\b", re.I
)

_TITLE = r"(?:Mrs?|Ms|Miss|Mx|Dr|Doctor|Prof|Professor|Sister|Nurse)\.?"
_PERSON = re.compile(
    rf"\b(?i:(?:mrs?|ms|miss|mx|dr|prof)\.?) (?P<titled>[\w'-]+(?: {_CAPITALISED})?)"
    rf"|\b(?:is|called|named|now|to|was|with|by|[Ss]ees|[A-Za-z]+(?:ist|ian|er|or)|[A-Z]{{2,5}}o?),? (?!{_TITLE} )"
    rf"(?P<bare>[A-ZÀ-Þ][a-zß-ÿ'][\w'-]*(?: {_CAPITALISED})?)"
    rf"|^(?!{_TITLE} )(?P<first>[A-ZÀ-Þ][a-zß-ÿ][\w'-]*(?: {_CAPITALISED})?)"
    r"(?=,? (?:is|was) (?:now |no longer )?(?:the|his|her|their)\b| has (?:left|retired)| left\b|, (?:the|his|her))"
)
_SOMEONE_ELSE = re.compile(r"\bfrom .+? (?=to\b)|,? \b(?:not|instead of|replacing|replaced|taken over from) .+")
# "LA caseworker" is the caseworker, but "private speech therapist" is a second one.
_SAME_POST = term_set(
    "council school class main lead community consultant nhs sen send ehcp temporary acting year time number "
    "different replacement latest"
)
_OWN_POST = term_set("private independent supply cover")


@memoised
def values(fact: str, category: Category) -> Values:
    """Each single-valued subject in the fact, with its value."""
    undated = without_dates(fact)
    found = states_in(undated) | _post_holder(undated, category)
    if category is Category.SCHOOL or (category is Category.HISTORY and _JOINED.match(fact)):
        found |= _schooling(undated)
    if category in (Category.EHCP, Category.HISTORY) and (
        stage := plan_stage(fact, filed_as_plan=category is Category.EHCP)
    ):
        found["plan_stage"] = frozenset({stage})
    if category is Category.EHCP and (named := _NAMED_SCHOOL.search(undated)):
        found["named_school"] = term_set(named[1]) - _NOT_A_NAME or term_set(named[1])
    return found


def _schooling(fact: str) -> Values:
    found: Values = {}
    if _NOT_ATTENDANCE.search(fact):
        return found
    # In "Moved from Oakfield to Brookside", the school is Brookside.
    fact = re.sub(r"\bfrom .+? (?=(?:in)?to\b)|\b(?:instead of|rather than|after leaving|having left|not) .+", "", fact)
    if year := YEAR_GROUP.search(fact):
        name = f"p{year['primary']}" if year["primary"] else (year["year"] or year[0]).lower()
        found["year_group"] = frozenset({NUMBER_WORDS.get(name, name)})
        fact = fact.replace(year[0], "Year 1")
    names = (
        term_set(name["name"]) - _NOT_A_NAME - lexicon.POSTS
        for name in (*_SCHOOL_NAME.finditer(fact), *_LOWER_CASE_SCHOOL.finditer(fact))
        if not _PART_OF_SCHOOL.fullmatch(name["name"] + " ".join(fact[name.end() :].split(" ")[:2]))
    )
    if _NO_SCHOOL.search(fact):
        found["school"] = frozenset({"no school"})
    elif school := next(filter(None, names), None):
        found["school"] = school
    if phases := frozenset(phase for phase, pattern in _PHASES.items() if pattern.search(fact)):
        found["phase"] = phases
    if setting := next((setting for setting, pattern in _SETTINGS.items() if pattern.search(fact)), None):
        found["setting"] = frozenset({setting})
    return found


@memoised
def person(fact: str) -> frozenset[str]:
    """The words of the name of the person whom a fact is about."""
    for found in _PERSON.finditer(_SOMEONE_ELSE.sub("", fact)):
        name = found[found.lastgroup or 0]
        # Mrs Day and Will are people, although their names are common words.
        if found["titled"] or not term_set(name) & (lexicon.POSTS | _NOT_A_NAME):
            return term_set(name) - lexicon.POSTS or frozenset(map(stem, words(name)))
    return frozenset()


def _post_holder(fact: str, category: Category) -> Values:
    name = person(fact)
    if not name:
        return {}
    title, verb, _ = fact.partition(" is ")
    labelled = bool(verb) and not name & term_set(title)
    said = [term for term in terms(title if labelled else fact) if term not in name and not term.isdigit()]
    posts = [term for term in said if term in lexicon.POSTS]
    if category is not Category.PROFESSIONAL and not (labelled and posts):
        return {}
    if not labelled:
        said = [term for term in said if term in _OWN_POST] + posts[:1] if posts else []
    post = list(dict.fromkeys(term for term in said if term not in _SAME_POST)) or posts
    if "senco" in post and len(post) > 1 and not {"deputi", "assist", "area"} & set(post):
        post = ["senco"]
    return {"class_teacher" if post == ["teacher"] else "_".join(post): name} if post else {}
