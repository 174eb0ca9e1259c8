"""What the tagger says about each token. Training and inference both read the layout from here."""

from itertools import accumulate

from memories.vocabulary import Category

CATEGORIES = tuple(Category)
STATUSES = ("current", "pending", "ended")

# How a clean wording of the span would begin. The empty opener stands for any other beginning.
OPENERS = (
    "", "Has", "Has a", "Is", "Is a", "In", "On", "Attends", "Attends a", "Takes", "Uses", "Uses a", "Wears",
    "Gets", "Sees", "Needs", "Likes", "Loves", "Dislikes", "Hates", "Prefers", "Was", "Had", "Had a", "Diagnosed with",
    "Calmed by", "Triggered by", "Responds", "Communicates", "Struggles", "Awaiting", "Possible", "Referred",
    "No longer", "Does not", "Cannot", "Previously", "EHCP",
)  # fmt: skip

# inside, first, last: where the token stands in a fact. kept: whether its word belongs in the clean wording.
WIDTHS = {
    "inside": 1,
    "first": 1,
    "last": 1,
    "kept": 1,
    "category": len(CATEGORIES),
    "status": len(STATUSES),
    "opener": len(OPENERS),
}
HEADS = {name: slice(end - WIDTHS[name], end) for name, end in zip(WIDTHS, accumulate(WIDTHS.values()), strict=True)}
