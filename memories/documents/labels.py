"""The words with which SEND paperwork labels its sections, fields and columns, and which of them are never read."""

import re

from memories.language.words import any_of

_WHOSE = r"(?:(?:the )?(?:child|pupil|student|patient|client|learner|young person)(?: ?/ ?young person)?(?:'s)? )"

SECTION = re.compile(
    r"(?:SECTION|[Ss]ection|PART|Part|APPENDIX|Appendix) (?:[A-K][12]?|\d\d?[A-Z]?)\b(?![(,']| of | [a-z])"
)

CHILDS_NAME = re.compile(
    rf"{_WHOSE}?(?:full |first |legal |preferred |given )?(?:fore)?name(?:s|\(s\))?(?: of {_WHOSE.replace(') )', '))')})?"
    r"|child|pupil|student|patient|client|learner|young person|re|(?:likes to be )?known as",
    re.I,
)

# Fields that hold nothing to remember.
PRIVATE_FIELD = any_of(
    r"address, post ?code, tel(?:ephone)?, phone, mobile, e-?mail, fax, website, date of birth, d\.?o\.?b, age, gender, "
    r"^sex, ethnicity, religion, (?:nhs|chi|hospital|case|pupil|registration) (?:no|number), upn, ref(?:erence)?, "
    r"surname, family name, ^(?:name of )?(?:parents?|carers?|mother|father)(?!.*(?:views?|concerns?|comments?)), "
    r"parental responsibility, contact, venue, ^time, ^cc, cop(?:y|ies)(?: to)?, distribution, ^enc\w*, apologies, "
    r"signed, signature, ^secretary, ^weight, ^height"
)

FIELD = re.compile(
    rf"{CHILDS_NAME.pattern}|(?:name of |type of |current )?(?:school|setting|nursery|college|education\w* \w+)"
    r"|year(?: group)?|class|attendance|surname|gender|venue|(?:home )?address|parent or carer|nhs n\w+|d\.?o\.?b"
    r"|date(?: of [\w ]{3,24})?|[\w ]{3,16} date|senco|sendco|alnco|class teacher|therapist|(?:sen )?case ?(?:officer|worker)"
    r"|organisation responsible|communication requirements|primary need",
    re.I,
)

POST = any_of(
    r"\w+ologist, \w+trician, \w+iatrist, \w*therapist, consultant, nurse, \w*teacher, send?co, alnco, manager, officer, "
    r"dietitian, registrar, \w*worker"
)

BLANK = re.compile(
    r"(?:none|nil|no|n/?a|not (?:yet )?(?:applicable|known|required|requested|identified)|tb[ac]|unknown|to be confirmed|-+|nk[d]?a)(?: known| \w+ed)?",
    re.I,
)

COLUMN = re.compile(
    r"(?:section [b-h][12]?\W+)?(?:(?:type|level|area|date|name) of |intended |long.term |short.term |standard |scaled |review |special educational )?"
    r"(?:areas?|needs?|strengths?|difficult(?:y|ies)|provision|support|alp(?: to be provided)?|outcomes?|targets?|frequency"
    r"|duration|how (?:often|long|much)|(?:by |provided by |delivered by )(?:whom?|when)?|who(?: will [\w ]{2,20})?|when|what"
    r"|staff(?:ing)?|actions?|recommendations?|strateg(?:y|ies)|name|role|job title|designation|date|from|advice|index|subtest|test"
    r"|score|percentile(?: rank)?|centile|description|range|subject|comments?|findings|sense|attainment|effort|progress"
    r"|medication|medicine|drug|dose|notes|(?:delivered|provided) by)\??",
    re.I,
)

SCHOOL_FIELD = re.compile(r"(?:name of |current )?(?:school|setting|nursery|college)|year group|send?co|alnco", re.I)
# The dates of a form matter only when they are a plan's or a diagnosis's.
CLERICAL_FIELD = re.compile(
    r"(?!.*(?:plan|ehc|idp|csp|review|diagnos|start|admi))(?:.*\bdated?\b.*|typed|dictated)", re.I
)

# What a child is meant to do one day reads just like what they can do now. A clinic's "Outcome" is a diagnosis.
_GOALS = any_of(
    r"outcomes(?! of), outcome \d, (?:intended|desired|agreed|term) outcome, targets?, goals?, objectives?, "
    r"(?:^|therapy )aims$, success criteria, steps towards, ^section e"
)
_NOT_ONLY_GOALS = any_of("provision, support, progress, needs, review of, section f, e (?:and|&) f, alp, assessment")
GOAL = re.compile(r"(?:outcome: |by (?:the end of|\w+ 20\d\d)).{0,120}?\b(?:will|to be able)\b|outcome: to ", re.I)
PROVISION_LABEL = re.compile(
    r"(?:^|; |\n)[^:;\n]{0,40}\b(?:provision|support|section f|alp)\b[^:;\n]{0,40}(?::|$)", re.I
)

FAMILY_HISTORY = re.compile(r"(?:relevant )?family (?:(?:and|&) social |medical |health )?history", re.I)
_UNREAD = any_of(
    r"(?:parents?'?s?|carers?'?s?|contact|emergency) (?:and \w+ )?(?:details|information|contacts?), "
    r"contact us, how to contact, rights? (?:of|to) appeal, (?:how to|your) appeal, appeal rights, your rights, mediation, "
    r"if you (?:disagree|do not agree|are (?:not happy|unhappy)), disagreement resolution, complaints?(?<!presenting complaint)(?<!presenting complaints), "
    r"(?:independent|further|useful|impartial) (?:advice|information|reading|resources|links|contacts|websites|organisations), "
    r"^resources$, ^references, glossary, disclaimer, data protection, privacy, how we use, confidentiality, "
    r"legal (?:test|framework|context|background), the law, section k, advice and information, appendices, "
    r"(?:sources|record) of information, (?:assessments|tests) used, (?:understanding|about) (?:this|the) (?:report|plan|scores), "
    r"^what (?:is|are) (?!important|working|not working|going)[\w -]+\?, apologies, dates for your diary, ^contents, "
    r"distribution, ^cop(?:y|ies) to, arrangements for review"
)

RECOMMENDATIONS = any_of(r"recommend\w*, suggest\w*")
ACTIONS = any_of(r"next steps, ^(?:agreed )?actions?")

# A heading that starts a new subject, rather than dividing the one before.
TOPIC = re.compile(
    r"(?:(?:current|medical|developmental|relevant|other|general|overall|early|educational|assessment|and|pupil'?s?|parents?'?s?|"
    r"child'?s|headteacher'?s?|teacher'?s?) )*(?:summary|background(?: information)?|history|diagnos[ei]s|medications?|allergies|"
    r"problems|plan|conclusions?|formulation|opinion|views|comments?|results|findings|observations?|progress|referral|"
    r"reasons? for [\w ]+|introduction|present|attendees|decisions?|support|provision|placement|review|what happens next|"
    r"date of next \w+|next (?:meeting|review)|interests|examination|follow.up)",
    re.I,
)
AREA_OF_NEED = re.compile(
    r"cognition (?:and|&) learning|communication (?:and|&) interaction|social,? emotional,? (?:and|&) mental health\w*"
    r"|sensory (?:and|&|and ?/ ?or) physical(?: needs)?|strengths|needs|difficulties",
    re.I,
)


def is_goal(label: str) -> bool:
    return bool(_GOALS.search(label)) and not _NOT_ONLY_GOALS.search(label)


def is_never_read(heading: str) -> bool:
    return is_goal(heading) or bool(_UNREAD.search(heading) or FAMILY_HISTORY.fullmatch(heading))


def is_usual_heading(text: str) -> bool:
    is_named = TOPIC.fullmatch(text) or RECOMMENDATIONS.match(text) or ACTIONS.match(text) or is_never_read(text)
    return len(text.split()) <= 8 and not text.endswith(".") and bool(is_named)
