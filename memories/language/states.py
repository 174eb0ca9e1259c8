"""Ways of life that exclude each other although they share no words, and the stages of a plan."""

import re

from memories.language import cues
from memories.language.words import any_of, term_set

PLANS = frozenset({"ehcp", "idp", "csp", "statement", "plan"})

_STATES = {
    "timetable": {
        "full": r"""full days, is full[ -]time again,
            full(?:[ -]time)? timetable, (?:stays|attends|in school) all day,
            (?:back|attends|attending|school|in) (?:\w+ ){0,3}full[ -]time(?! (?:1|one|support|ta))""",
        "reduced": r"""(?:part[ -]time|reduced) (?:timetable|hours|days?), (?:mornings|afternoons) only, half days,
            only (?:does |attends )?(?:mornings|afternoons), (?:attends|school) part[ -]time""",
    },
    "attendance": {
        "absent": r"""out of school(?! club| hours| when), (?:unable to|cannot) attend school, (?:is|been) off school,
            (?:not|stopped) (?:currently |been )?(?:attending|attended|going to|in|to) school(?! on),
            refus\w+ (?:to (?:go to|attend) )?school$""",
        "present": r"""back (?:in|at|to) school, returned to school, going in every day,
            (?:attend\w+|going to|goes to) school (?:again|every day|daily)""",
    },
    "sleep": {
        "through": r"sleep(?:s|ing) (?:right |straight )?(?:through|well|all night)",
        "broken": r"""(?:wakes|waking|awake|is up) (?:\w+ ){0,5}night, night waking, sleeps (?:badly|poorly),
            (?:not|cannot|never|barely|hardly) sleeps?(?: through| well|$), (?:wakes|up) at [1-4] ?am""",
    },
    "falling_asleep": {
        "quick": r"(?:asleep|drops off|settles) (?:quickly|easily|(?:with)?in (?:\w+ ){1,2}min\w+)",
        "slow": r"(?:hours?|ages|struggles) to (?:fall asleep|get to sleep|drop off|settle at)",
    },
    "bed": {
        "own": r"(?<!not )sleep\w* (?:alone|in (?:his|her|their) own (?:bed|room))",
        "shared": r"co-?sleeps, sleeps in (?:\w+ )?(?:parent|mum|mother|dad|father)\S* bed, (?:can)?not sleep alone",
    },
    "toileting": {
        "trained": r"""(?:toilet|potty)[ -]trained, out of (?:nappies|pull-?ups), uses the toilet independently,
            dry (?:in|during) the day, dry by day""",
        "nappies": r"""(?:in|wears|uses) (?:nappies|pull-?ups)(?! at (?:night|bed)| overnight| only),
            not (?:yet )?(?:toilet|potty)[ -]trained""",
    },
    "nights": {
        "dry": r"dry (?:at night|overnight|through the night)",
        "wet": r"wet(?:s|ting) the bed, bed-?wetting, (?:nappy|nappies|pull-?ups?) (?:at night|overnight|at bedtime)",
    },
    "friends": {
        "some": r"(?:made|has) (?:an?|one|two|some|her first|his first) (?:new |best |good |close )?friends?",
        "none": r"(?:has no|not have any) (?:real )?friends",
    },
    "speech": {
        "speaking": r"""(?<!not )(?:speak|talk)(?:s|ing) in (?:\w+ )?(?:sentences|phrases), is (?:now )?verbal,
            started (?:talking|speaking|to talk|to speak)$, (?:has|says|uses) (?:\w+ ){0,2}\d+ words""",
        "none": r"(?:non|pre)[ -]?(?:verbal|speaking)(?! reason| when| at| in| for| after| abil| skill), "
        r"has no (?:speech|words)",
    },
    "travel": {
        "taxi": r"taxi (?:to|from) (?:school|college), (?:school|college) (?:by|in a) (?:\w+ )?taxi, "
        r"(?:school|council) taxi",
        "bus": r"(?:mini)?bus to (?:school|college), (?:school|college) (?:by|on the) (?:\w+ )?(?:mini)?bus",
        "walks": r"walks to (?:school|college)",
        "driven": r"driven to (?:school|college), drives? \w+ to (?:school|college)",
    },
    "appeal": {
        "open": r"appealing, under appeal, lodged, (?:hearing|tribunal) (?:date )?is, going to tribunal",
        "over": r"""(?:won|lost|withdrew) (?:\w+ ){0,2}(?:appeal|tribunal), conceded, tribunal (?:ordered|ruled|found),
            (?:appeal|tribunal) (?:was|has been|is) (?:won|lost|withdrawn|upheld|dismissed|allowed|successful|over)""",
    },
}
_PATTERNS = {subject: {name: any_of(said) for name, said in states.items()} for subject, states in _STATES.items()}
_HOME = re.compile(
    r"(?:is |has )?(?:now )?(?:lives|living|moved (?:back )?in|\w+ to live) (?:\S+ ){0,2}?(with|in) (.+)", re.I
)

# The first that fits is the stage.
_PLAN_STAGES = {
    "ceased": any_of(r"(?<!to )(?<!be )ceased, ended, stopped, no longer (?:has|needs|applies)"),
    "withdrawn": any_of("withdrawn, withdrew"),
    "refused": cues.REFUSED,
    "agreed": any_of(
        r"agreed to (?:issue|give), will issue, (?:await\w+|waiting for) (?:\w+ )?draft, draft \w+ is due"
    ),
    "draft": any_of(r"(?<!no )draft, proposed, (?:await\w+|waiting for) (?:\w+ )?final"),
    "assessing": any_of(
        r"agreed, accepted, will (?:now )?assess, being assessed, under ?way, in progress, "
        r"assessment has (?:just )?(?:started|begun), "
        r"week \d+"
    ),
    "requested": any_of(r"request\w*, appl(?:y|ied|ying|ication), ask(?:ed|ing) for, await\w+, waiting"),
    "none": any_of(r"^(?:does not have|has no|no|has never had|never had), (?:no|without an?) (?:ehcp|idp|plan)"),
    "final": any_of(
        r"final\w*, issued, in place, granted, came through, ^(?:now )?(?:has|got) (?:an?|the|his|her|their)"
    ),
}
_ASSESSMENT = any_of("(?:needs|statutory) assessment, (?:to|to carry out an?) (?:assess|issue)(?:ing|ment)?")
_PART_OF_PLAN = any_of(
    r"""review, amend\w*, re-?assess\w*, budget, section, hours, transport, funding, band\w*, eotas, mediation,
    specif\w+,
    (?:behaviour|care|healthcare|(?<!ordinated )support|safety|transition|learning|protection|need|education) plan,
    first issued"""
)


def states_in(fact: str) -> dict[str, frozenset[str]]:
    found = {}
    for subject, states in _PATTERNS.items():
        # The longest wins: "not yet toilet trained" holds "toilet trained".
        if fits := [(len(match[0]), state) for state, pattern in states.items() if (match := pattern.search(fact))]:
            found[subject] = frozenset({max(fits)[1]})
    if home := _HOME.match(fact):
        found[f"lives_{home[1].lower()}"] = term_set(home[2])
    return found


def plan_stage(fact: str, *, filed_as_plan: bool = False) -> str | None:
    """How far an EHCP, or its like, has got."""
    said = term_set(fact)
    in_full = re.sub("health and care plan", "", fact, flags=re.I)
    if not (PLANS & said or _ASSESSMENT.search(fact) or (filed_as_plan and "assess" in said)) or _PART_OF_PLAN.search(
        in_full
    ):
        return None
    return next((stage for stage, pattern in _PLAN_STAGES.items() if pattern.search(fact)), None)
