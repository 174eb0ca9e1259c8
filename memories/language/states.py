"""Ways of life that exclude each other although they share no words, and the stages of a plan."""

import re

from memories.language import cues
from memories.language.words import any_of, term_set

PLANS = frozenset({"ehcp", "idp", "csp", "statement", "plan"})

# Each subject has scraps of text, one of which is in any fact about it, and then its states.
_STATES = {
    ("timetable", "day time morning afternoon hour lunch"): {
        "full": r"""(?:full|whole) (?:school )?days, is full[ -]time again, full(?:[ -]time)? timetable,
            (?:stay(?:s|ing)|attends|in school) (?:all|the (?:whole|full)) (?:school )?day,
            (?:back|attends|attending|school|in) (?:\w+ ){0,3}full[ -]time(?! (?:1|one|support|ta))""",
        "reduced": r"""(?:part[ -]time|reduced) (?:timetable|hours|days?), (?:mornings|afternoons) only, half days,
            only (?:does |doing |attends |in for |goes in )?(?:the )?(?:mornings|afternoons),
            (?:attends|school) part[ -]time, (?:comes home|finishes|is collected) at lunchtime""",
    },
    ("attendance", "school going back"): {
        "absent": r"""out of school(?! club| hours| when), (?:unable to|cannot) attend school, (?:is|been) off school,
            (?:not|stopped) (?:currently |been )?(?:attending|attended|going to|in|to) school(?! on),
            refus\w+ (?:to (?:go to|attend) )?school$""",
        "present": r"""back (?:in|at|to) school, returned to school, back in (?:every day|full[ -]time|lessons),
            going in (?:every day|again|\w+ (?:days|mornings|afternoons) a week),
            (?:attend\w+|going (?:in)?to|goes (?:in)?to|in) school (?:\w+ly )?(?:again|every day|daily)""",
    },
    ("sleep", "sleep slept wak night am"): {
        "through": r"(?:sleep(?:s|ing)|has slept) (?:right |straight )?(?:through|well|all night|\w+ hours straight"
        r"|(?:until|till) [6-8]\w*)",
        "broken": r"""(?:wakes|waking|awake|is up) (?:\w+ ){0,5}night, night waking, sleeps (?:badly|poorly),
            (?:not|cannot|never|barely|hardly) sleep(?:s|ing)?(?: through| well|$), (?:wakes|up) at [1-4] ?am""",
    },
    ("falling_asleep", "sleep drop settle"): {
        "quick": r"(?:asleep|drops off|dropping off|settles) (?:quickly|easily|(?:with)?in (?:\w+ ){1,2}min\w+)",
        "slow": r"(?:hours?|ages|struggles) to (?:fall asleep|get to sleep|drop off|settle at)",
    },
    ("bed", "sleep bed"): {
        "own": r"sleep\w* (?:alone|on (?:his|her|their) own), (?:sleep\w*|stay\w*|been|is) in \w+ own (?:bed|room)",
        "shared": r"""co-?sleeps, sleep\w* in (?:\w+ )?(?:parent|mum|mother|dad|father)\S* (?:bed|room),
            (?:can)?not sleep (?:alone|in \w+ own (?:bed|room)), shares a bed""",
    },
    ("toileting", "toilet potty napp pull dry pants knickers"): {
        "trained": r"""(?:toilet|potty)[ -]trained, out of (?:nappies|pull[ -]?ups)(?! at night), dry by day,
            (?:uses|using) the toilet (?:independently|by \w+self), takes \w+self to the toilet,
            dry (?:in|during|all)(?: the)? day, (?:in|wears|wearing) (?:big \w+ |proper )?(?:pants|knickers)""",
        "nappies": r"""(?:in|wears|uses) (?:nappies|pull[ -]?ups)(?! at (?:night|bed)| overnight| only),
            not (?:yet )?(?:toilet|potty)[ -]trained""",
    },
    ("nights", "night bed"): {
        "dry": r"dry (?:at night|overnight|through the night|every night|all night), dry nights",
        "wet": r"""wet(?:s|ting) the bed, bed-?wetting, not (?:yet )?dry at night,
            (?:nappy|nappies|pull[ -]?ups?) (?:at night|overnight|at bedtime)""",
    },
    ("friends", "friend"): {
        "some": r"(?:made|has) (?:an?|one|two|some|a few|lots of|her first|his first) "
        r"(?:new |best |good |close |proper |lovely |little |group of )*friends?",
        "none": r"(?:has no|not have any) (?:real )?friends, (?:struggles to|cannot) make friends",
    },
    ("speech", "speak talk verbal word speech"): {
        "speaking": r"""(?:speak|talk)(?:s|ing) in (?:\w+ )?(?:sentences|phrases), is (?:now )?verbal,
            started (?:talking|speaking|to talk|to speak)$, ^is (?:now )?talking$, (?:two|three) words together,
            (?:has|says|saying|uses|using) (?:\w+ ){0,2}(?:\d+|\w+ty|first|a few) words""",
        "none": r"""(?:non|pre)[ -]?(?:verbal|speaking)(?! reason| when| at| in| for| after| abil| skill),
            has no (?:speech|words), not (?:yet )?(?:speak|talk)(?:ing)?(?: yet)?$""",
    },
    ("speech_at_school", "speak talk spok"): {
        "speaking": r"(?:speak|talk)(?:s|ing) (?:\w+ ){0,7}(?:teachers?|in class|at school)",
        "silent": r"(?:not|never) (?:speak|talk)\w* (?:at all |to anyone )?(?:at|in) (?:school|class|nursery)",
    },
    ("walking", "walk steps"): {
        "walks": r"""walk(?:s|ing) (?:unaided|independently|(?:by|on) \w+(?:self| own))(?! to), first steps,
            (?:started|is|is now) walking$, can (?:now )?walk$""",
        "not_yet": r"not (?:yet )?walk(?:ing)?(?: yet| unaided| independently)?$, cannot (?:yet )?walk(?: yet)?$",
    },
    ("food", "eat diet"): {
        "wide": r"eat(?:s|ing) (?:all sorts|(?:any|every)thing(?=$|,| now)|a (?:wide|good) (?:range|variety))",
        "narrow": r"""(?:only eats?|eats only) (?:\w+ ){1,2}(?:foods?|things), (?:restricted|limited) diet,
            (?:fussy|picky) eater""",
    },
    ("school_meals", "dinner lunch meal"): {
        "dinners": r"(?:has|having|eats|eating|on|to) (?:hot |school )+(?:dinners|lunches|meals)",
        "packed": r"(?:has|having|takes|taking|on|to) (?:a )?packed lunch(?:es)?(?! on)",
    },
    ("travel", "taxi bus walk driv train"): {
        "taxi": r"""taxi (?:to|from) (?:school|college), (?:school|college) (?:by|in a) (?:\w+ )?taxi,
            (?:school|council) taxi, (?:travels|goes in) by taxi, ^goes in a taxi$""",
        "bus": r"""(?:mini)?bus to (?:school|college), (?:school|college) (?:by|on the) (?:\w+ )?(?:mini)?bus,
            (?:gets|takes|on|catches|getting) the (?:school|council) (?:mini)?bus""",
        "train": r"train to (?:school|college), (?:school|college) by train",
        "walks": r"walk(?:s|ing) to (?:school|college)",
        "driven": r"driven to (?:school|college), driv(?:es?|ing) \w+ (?:to school|to college|in$)",
    },
    ("assistant", "shar own dedicated"): {
        "shared": r"shar(?:ed|es (?:an?|his|her|their)) (?:ta|lsa|1:1|(?:teaching )?assistant)",
        "own": r"(?:own|dedicated) (?:full[ -]time )?(?:ta|lsa|1:1|(?:teaching )?assistant)",
    },
    ("appeal", "appeal lodged hearing tribunal conceded caved backed"): {
        "open": r"appealing, under appeal, lodged, (?:hearing|tribunal) (?:date )?is, going to tribunal",
        "over": r"""(?:won|lost|withdrew|dropped) (?:\w+ ){0,2}(?:appeal|tribunal), conceded,
            (?:council|la) (?:has |have )?(?:caved|backed down), tribunal (?:ordered|ruled|found),
            (?:appeal|tribunal) (?:was|has been|is) (?:won|lost|withdrawn|upheld|dismissed|allowed|successful|over)""",
    },
}
_PATTERNS = [
    (subject, scraps.split(), {name: any_of(said) for name, said in states.items()})
    for (subject, scraps), states in _STATES.items()
]
WAYS_OF_LIFE = frozenset(subject for subject, _ in _STATES)
# "Will not get on the school bus" and "Wants to sleep alone" give no state.
_NOT_SO = any_of(r"not, never, cannot, refus\w+, wants, scared, afraid, hates, tried, trying")
_CLASS = re.compile(r"(?:Is |Now |Is now )?(?:[Ii]n|(?:Has )?[Mm]oved (?:\w+ )?to) ([A-Z][a-z]+) [Cc]lass\b")
_HOME = re.compile(
    r"(?:is |has )?(?:now )?(?:lives|living|moved (?:back )?(?:in|home)|\w+ to live) (?:\S+ ){0,2}?(with|in) (.+)", re.I
)

# The first that fits is the stage.
_PLAN_STAGES = {
    "ceased": any_of(r"(?<!to )(?<!be )ceased, ended, stopped, no longer (?:has|needs|applies)"),
    "withdrawn": any_of("withdrawn, withdrew"),
    "refused": any_of(rf"{cues.REFUSED.pattern}, not (?:even |going to )?(?:assess|issue)"),
    "agreed": any_of(
        r"agreed to (?:issue|give), will issue, yes to (?:an?|the) (?:plan|ehcp), "
        r"(?:await\w+|waiting for) (?:\w+ )?draft, draft \w+ is due"
    ),
    "draft": any_of(r"(?<!no )draft, proposed, (?:await\w+|waiting for) (?:\w+ )?final"),
    "assessing": any_of(
        r"agreed, accepted, (?:will|going to|yes to) (?:now )?(?:do the )?assess\w*, being assessed, "
        r"under ?way, in progress, assessment has (?:just )?(?:started|begun), "
        r"week \d+"
    ),
    "requested": any_of(r"request\w*, appl(?:y|ied|ying|ication), ask(?:ed|ing) for, await\w+, waiting"),
    "none": any_of(r"^(?:does not have|has no|no|has never had|never had), (?:no|without an?) (?:ehcp|idp|plan)"),
    "final": any_of(
        r"final\w*, issued, in place, granted, came through, ^(?:now )?(?:has|got) (?:an?|the|his|her|their)"
    ),
}
_ASSESSMENT = any_of("(?:needs|statutory) assessment, (?:to|to carry out an?) (?:assess|issue)(?:ing|ment)?")
_ARRIVED = any_of(r"^(?:the )?(?:draft|final) (?:has |is )?(?:landed|arrived|came|come|here|been issued|was issued)")
_PART_OF_PLAN = any_of(
    r"""review, amend\w*, re-?assess\w*, budget, section, hours, transport, funding, band\w*, eotas, mediation,
    specif\w+,
    (?:behaviour|care|healthcare|(?<!ordinated )support|safety|transition|learning|protection|need|education) plan,
    first issued"""
)


def states_in(fact: str) -> dict[str, frozenset[str]]:
    found = {}
    lower = fact.lower()
    for subject, scraps, states in _PATTERNS:
        if not any(map(lower.__contains__, scraps)):
            continue
        matches = [(match, state) for state, pattern in states.items() if (match := pattern.search(fact))]
        fits = [(len(match[0]), state) for match, state in matches if not _NOT_SO.search(fact, 0, match.start())]
        if fits:
            found[subject] = frozenset({max(fits)[1]})
    if named := _CLASS.match(fact):
        found["class"] = term_set(named[1])
    if home := _HOME.match(fact):
        found[f"lives_{home[1].lower()}"] = term_set(home[2])
    return found


def plan_stage(fact: str, *, filed_as_plan: bool = False) -> str | None:
    """How far an EHCP, or its like, has got."""
    said = term_set(fact)
    in_full = re.sub("health and care plan", "", fact, flags=re.I)
    is_meant = PLANS & said or _ASSESSMENT.search(fact) or _ARRIVED.match(fact) or (filed_as_plan and "assess" in said)
    if not is_meant or _PART_OF_PLAN.search(in_full):
        return None
    return next((stage for stage, pattern in _PLAN_STAGES.items() if pattern.search(fact)), None)
