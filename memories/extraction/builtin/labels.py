"""What the models say. Training and inference both read the layout from here."""

from itertools import accumulate

from memories.vocabulary import Category

CATEGORIES = tuple(Category)
STATUSES = ("current", "pending", "ended")
PRONOUNS = ("he", "she", "they")

# The tagger's scores for each token. inside, first, last: where it stands in a fact.
# news: whether it tells of a change. outdates: whether it makes a memory untrue, when asked `still_true` of one.
# sound: whether a wording is true to its quote, when asked `true_to` that quote.
# clear: whether a wording, read with nothing else, is good English and means something.
# retracts: whether a message takes back anything just said; or, when asked `just_said` of a fact, that fact.
WIDTHS = {
    "inside": 1,
    "first": 1,
    "last": 1,
    "outdates": 1,
    "category": len(CATEGORIES),
    "status": len(STATUSES),
    "news": 1,
    "sound": 1,
    "clear": 1,
    "retracts": 1,
}
HEADS = {name: slice(end - WIDTHS[name], end) for name, end in zip(WIDTHS, accumulate(WIDTHS.values()), strict=True)}
NOTES = 256  # how many more numbers it gives for each token, for the writer to read

# The only words that the writer can add to the parent's own. None is a name, a number, a condition or a medicine.
END = ""
_ADDED = """
    , : - ( ) 's a an the all only very no not longer yet well too more is are was were be been being has have had
    having do does did can cannot will would may he she they him his her them their himself herself themselves people
    things others and or but if when while that who than as because unless without about after at before by during for
    from in into of off on out over since through to under until up with attends attended goes go takes take taken
    took uses use wears wear gets get got given sees seen needs eats says likes loves dislikes hates prefers finds
    struggles good scared upset upsets calmed calms triggered triggers helps help makes made responds communicates
    travels interested allowed diagnosed diagnosis suspected suspects possible awaiting waiting assessment referred
    recommended requested applied start due refused ruled previously left stopped ended moved issued specifies gives
    parent parents family school EHCP plan Year support teacher hours minutes times day week age"""
ADDED_WORDS = (END, *_ADDED.split())
COPIED = len(ADDED_WORDS)  # the number that stands for any other word


def still_true(memory: str) -> str:
    """What stands in place of the assistant's question when the tagger is shown a memory."""
    return f"Outdated: {memory}"


def just_said(fact: str, question: str) -> str:
    """What stands there when it is shown a fact from a moment ago, and what the assistant asked in reply."""
    return f"{question} Just said: {fact}".lstrip()


def true_to(quote: str) -> str:
    """What stands there when it is shown a wording."""
    return f"Quote: {quote}"


def manner(status: str, pronouns: str) -> int:
    """What the writer is told besides the words, as one number."""
    return STATUSES.index(status) * len(PRONOUNS) + PRONOUNS.index(pronouns)
