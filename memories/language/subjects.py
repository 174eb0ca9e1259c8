"""The things of which a child has one at a time (a school, a year group, a SENCO), and the value a fact gives each."""

import re

from memories.language import cues, lexicon
from memories.language.dates import without_dates
from memories.language.words import NUMBER_WORDS, any_of, term_set, terms
from memories.vocabulary import Category

Values = dict[str, frozenset[str]]

_YEAR_GROUP = re.compile(
    rf"\b(?:(?:year|yr|y) ?(?P<year>1[0-4]|\d|{'|'.join(NUMBER_WORDS)})|(?P<scottish>p[1-7]|s[1-6])|primary (?P<primary>[1-7])"
    r"|(?P<reception>reception))\b(?! old| ago)",
    re.I,
)
_CAPITALISED = r"[A-ZÀ-Þ][\w'’.-]*"
_SCHOOL_NAME = re.compile(
    rf"(?:\b(?i:attends|attending|attended|at|to|joined|joins|left|from|started|starts|is|now)|^In) (?:the )?"
    rf"(?!Year\b|Reception\b|[PSY]\d)(?P<name>{_CAPITALISED}(?: (?:(?:of|the|y|and|on) )?{_CAPITALISED})*)"
)
_LOWER_CASE_SCHOOL = re.compile(
    r"\b(?:attends|goes to|started at|moved to|joined|is at|\d at) (?!an? |the |his |her |their )"
    r"(?P<name>[a-z']+(?: (?!in\b|on\b|since\b|for\b|with\b|and\b|from\b|now\b)[a-z']+)?(?: (?:primary|high|college))?)",
    re.I,
)
_NOT_A_NAME = term_set(
    """school primary secondary junior infant high academy college nursery preschool pre special specialist mainstream
    community ce cofe rc catholic church england st saint ysgol sixth form grammar comprehensive prep year class reception
    unit base home full part time day week morning afternoon only sen send resource base pru independent private local
    hospital online boarding residential first middle upper lower level gcse btec monday tuesday wednesday thursday friday
    january february march april may june july august september october november december easter christmas lessons
    alternative provision language welsh regularly eotas ehcp la 1 2 3 4 5"""
)
_PHASES = {
    "nursery": any_of("nursery, pre-?school, playgroup, childminder"),
    "infant": any_of("infants?, primary, prep, first school"),
    "junior": any_of("juniors?, primary, prep, middle school"),
    "secondary": any_of("secondary, high, grammar, comprehensive, comp, senior school, sixth form"),
    "college": any_of("college, sixth form"),
    "university": any_of("university, uni"),
}
_NO_SCHOOL = any_of(
    "home[ -]?(?:educat|school)\\w*, home ed, educated at home, ehe, eotas, no school place, without a school, apprenticeship"
)
_TITLE = r"(?:Mrs?|Ms|Miss|Mx|Dr|Doctor|Prof|Professor|Sister|Nurse)\.?"
_PERSON = re.compile(
    rf"\b(?i:(?:mrs?|ms|miss|mx|dr|prof)\.?) (?P<titled>[\w'’-]+(?: {_CAPITALISED})?)"
    rf"|\b(?:is|called|named|now|to|was|with|by|sees|Sees|[a-z]+(?:ist|ian|er|or)|[A-Z]{{2,5}}o?),? (?!{_TITLE} )"
    rf"(?P<bare>[A-ZÀ-Þ][a-zß-ÿ'’][\w'’-]*(?: {_CAPITALISED})?)"
    rf"|^(?!{_TITLE} )(?P<first>[A-ZÀ-Þ][a-zß-ÿ][\w'’-]*(?: {_CAPITALISED})?)"
    r"(?=,? (?:is|was) (?:now |no longer )?(?:the|his|her|their)\b| has (?:left|retired)| left\b|, (?:the|his|her))"
    r"| is (?:now |called )?(?P<lower>[a-z][\w'-]+(?<!ing)(?<!ed))$"
)
_POSTS = lexicon.ROLES.keys() | lexicon.THERAPIES.keys()
# "LA caseworker" is the caseworker, but "private speech therapist" is a second one.
_SAME_POST = term_set(
    "council school class main lead community nhs sen send ehcp change replace temporary acting year 1 time"
)

# States that exclude each other, although they share no words.
_STATES = {
    "timetable": {
        "full": any_of(
            r"full days, full timetable, (?:back|attends|attending|school|in) (?:\w+ ){0,3}full[ -]time(?! (?:1|one|support|ta))"
        ),
        "reduced": any_of(
            r"(?:part[ -]time|reduced) (?:timetable|hours|days?), mornings only, only mornings, half days, afternoons only"
        ),
    },
    "attendance": {
        "absent": any_of(
            r"out of school(?! club| hours), (?:not|stopped) (?:currently |been )?(?:attending|attended|going to|in|to) school(?! on), "
            r"refus\w+ (?:to (?:go to|attend) )?school$, (?:unable to|cannot) attend school, off school"
        ),
        "present": any_of(
            r"back (?:in|at|to) school, returned to school, (?:attend\w+|going to|goes to) school (?:again|every day|daily)"
        ),
    },
    "sleep": {
        "through": any_of(r"sleep(?:s|ing) (?:right |straight )?(?:through|well|all night)"),
        "broken": any_of(
            r"(?:wakes|waking|awake|up) (?:\w+ ){0,5}night, night waking, (?:not|never|barely|hardly) sleeps?(?: through| well|$), sleeps (?:badly|poorly)"
        ),
    },
    "bed": {
        "own": any_of(r"sleep\w* (?:alone|in (?:his|her|their) own (?:bed|room))"),
        "shared": any_of(r"co-?sleeps, sleeps in (?:\w+ )?(?:parents?|mum|mother|dad|father)\S* bed"),
    },
    "toileting": {
        "trained": any_of(r"(?:toilet|potty)[ -]trained, out of (?:nappies|pull-?ups), uses the toilet independently"),
        "nappies": any_of(
            r"(?:in|wears|uses) (?:nappies|pull-?ups)(?! at night| overnight), not (?:yet )?(?:toilet|potty)[ -]trained"
        ),
    },
    "speech": {
        "speaking": any_of(
            r"(?:speaks|talks|speaking|talking) in (?:\w+ )?(?:sentences|phrases), started (?:talking|speaking|to talk|to speak)$, is (?:now )?verbal"
        ),
        "none": any_of(
            r"(?:non|pre)[ -]?(?:verbal|speaking)(?! reason| when| at| in| abil| skill), has no (?:speech|words)"
        ),
    },
    "travel": {
        "taxi": any_of(r"taxi (?:to|from) school, school (?:by|in a) taxi, school taxi"),
        "bus": any_of(r"(?:mini)?bus to (?:school|college), (?:school|college) (?:by|on the) (?:mini)?bus"),
        "walks": any_of(r"walks to school"),
    },
    "setting": {
        "mainstream": any_of("mainstream"),
        "special": any_of(r"special(?:ist)? (?:\w+ )?(?:school|college|setting)"),
    },
}
_LIVES = re.compile(
    r"^(?:now |is now |is )?(?:lives|living|moved in|(?:has )?(?:moved|gone) to live) (?:\S+ ){0,2}?(with|in) (.+)",
    re.I,
)

PLANS = frozenset({"ehcp", "idp", "csp", "statement", "plan"})
# The first that fits is the stage.
_PLAN_STAGES = {
    "ceased": any_of(r"(?<!to )ceased, ended, no longer (?:has|needs)"),
    "withdrawn": any_of("withdrawn, withdrew"),
    "refused": cues.REFUSED,
    "draft": any_of(r"(?<!awaiting a )(?<!awaiting the )(?<!for a )(?<!for the )draft, proposed"),
    "agreed": any_of("agreed to (?:issue|give), will issue"),
    "assessing": any_of(
        r"agreed to (?:assess|carry out|an?|do), being assessed, assessment (?:is |has been |was )?(?:under ?way|in progress|agreed|started), await\w+, waiting"
    ),
    "requested": any_of(r"request\w*, appl(?:ied|ying|ication), ask(?:ed|ing) for"),
    "none": any_of(r"^(?:does not have|has no|no|has never had|never had)"),
    "final": any_of(r"final\w*, issued, in place, granted, ^(?:now )?(?:has|got) (?:an?|the|his|her|their)"),
}
_ABOUT_PART_OF_PLAN = any_of(
    r"review, amend\w*, re-?assess\w*, budget, section, hours, transport, funding, band\w*, eotas, appeal\w*, tribunal, mediation, "
    r"(?:behaviour|care|healthcare|support|safety|transition|learning) plan(?<!ordinated support plan), names?, specif\w+, first issued"
)


def values(fact: str, category: Category) -> Values:
    """Each single-valued subject in the fact. Two facts agree on a subject if their values overlap."""
    found: Values = {}
    if category is Category.SCHOOL:
        found |= _schooling(without_dates(fact))
    if category in (Category.PROFESSIONAL, Category.SCHOOL, Category.PROVISION):
        found |= _post_holder(without_dates(fact), category)
    if category in (Category.EHCP, Category.HISTORY):
        found |= _plan_stage(fact)
    for subject, states in _STATES.items():
        if subject == "setting" and category is not Category.SCHOOL:
            continue
        # The longest wins: "not yet toilet trained" holds "toilet trained".
        if fits := [(len(match[0]), state) for state, pattern in states.items() if (match := pattern.search(fact))]:
            found[subject] = frozenset({max(fits)[1]})
    if lives := _LIVES.match(without_dates(fact)):
        found[f"lives_{lives[1].lower()}"] = term_set(lives[2])
    return found


def _schooling(fact: str) -> Values:
    found: Values = {}
    if years := list(_YEAR_GROUP.finditer(fact)):
        year = years[-1] if re.search(r"\bfrom\b.+\b(?:in)?to\b", fact) else years[0]
        name = f"p{year['primary']}" if year["primary"] else (year["year"] or year[0]).lower()
        found["year_group"] = frozenset({NUMBER_WORDS.get(name, name)})
    # In "Moved from Oakfield to Brookside", the school is Brookside.
    fact = re.sub(r"\bfrom .+? (?=to\b)|\b(?:instead of|rather than|after leaving|having left) .+", "", fact)
    names = [*_SCHOOL_NAME.finditer(fact), *_LOWER_CASE_SCHOOL.finditer(fact)]
    if _NO_SCHOOL.search(fact):
        found["school"] = frozenset({"no school"})
    elif name_terms := next(filter(None, (term_set(name["name"]) - _NOT_A_NAME - _POSTS for name in names)), None):
        found["school"] = name_terms
    if phases := frozenset(phase for phase, pattern in _PHASES.items() if pattern.search(fact)):
        found["phase"] = phases
    return found


def person(fact: str) -> frozenset[str]:
    """The words of the name of the person whom a fact is about."""
    fact = re.sub(
        r"\bfrom .+? (?=to\b)|,? \b(?:not|instead of|replacing|who replaced|has replaced|taken over from) .+", "", fact
    )
    for found in _PERSON.finditer(fact):
        name = term_set(found[found.lastgroup or 0]) - _POSTS - _NOT_A_NAME
        if name:
            return name
    return frozenset()


def _post_holder(fact: str, category: Category) -> Values:
    name = person(fact)
    if not name or (category is not Category.PROFESSIONAL and not re.search(rf"\b{_TITLE} ", fact)):
        return {}
    title, verb, _ = fact.partition(" is ")
    labelled = bool(verb) and not name & term_set(title)
    said = terms(title if labelled else fact)
    posts = [term for term in said if term in _POSTS]
    if not posts and not labelled:
        return {}
    if not labelled:
        said = said[max(0, said.index(posts[0]) - 1) : said.index(posts[0]) + 1]
        said = [term for term in said if term in _POSTS or term in ("privat", "independ")]
    post = [term for term in said if term not in _SAME_POST and term not in name and not term.isdigit()]
    if "senco" in post or "class_teacher" in post or post == ["teacher"]:
        post = (
            ["senco"]
            if "senco" in post and "deputi" not in post
            else ["class_teacher"]
            if "senco" not in post
            else post
        )
    return {"_".join(post): name} if post else {}


def _plan_stage(fact: str) -> Values:
    about_a_plan = PLANS & term_set(fact) or re.search(
        r"\b(?:needs|statutory) assessment|\bto (?:assess|issue)\b", fact
    )
    if about_a_plan and not _ABOUT_PART_OF_PLAN.search(fact):
        for stage, pattern in _PLAN_STAGES.items():
            if pattern.search(fact):
                return {"plan_stage": frozenset({stage})}
    return {}
