"""The domain's terms as a parent would say them."""

from memories.insights import Kind
from memories.vocabulary import Category, Doubt, StaleReason

# In the order in which they are shown.
CATEGORIES = {
    Category.DIAGNOSIS: "Diagnoses",
    Category.SCHOOL: "School",
    Category.PROFESSIONAL: "People who help",
    Category.EHCP: "EHCP and other plans",
    Category.PROVISION: "Support and therapy",
    Category.PREFERENCE: "Likes and needs",
    Category.BEHAVIOUR: "Strengths and challenges",
    Category.HISTORY: "Key events",
}

STALE_REASONS = {
    StaleReason.AGE: "It has been a while, and things like this can change.",
    StaleReason.STILL_PENDING: "This was not definite then, and there may be news by now.",
    StaleReason.DATE_PASSED: "The date in it has passed.",
    StaleReason.NEW_SCHOOL_YEAR: "A new school year has started since then.",
    StaleReason.CHANGED_SCHOOL: "That was before the change of school.",
}

DOUBTS = {
    Doubt.UNSURE: "We were not sure that we understood.",
    Doubt.SIBLING: "You said this while chatting about a brother or sister.",
    Doubt.OTHER_CHILD: "The document seems to name a different child.",
    Doubt.UNRELATED: "The document does not seem to be about your child.",
    Doubt.UNDATED: "The document has no date, and this differs from what we knew.",
    Doubt.TAKEN_BACK: "You seemed to correct this a moment later, so it is not being used.",
    Doubt.BEFORE_PURGE: "This is from before you removed some memories, so it might be one of them.",
}

INSIGHTS = {
    Kind.SUPPORT_GAP: "Less than the plan says",
    Kind.STAFF_BEFORE_MOVE: "From before the move",
    Kind.RECOMMENDED_NOT_IN_PLACE: "Recommended, but is it happening?",
    Kind.SCHOOL_JOURNEY: "The school journey",
}
