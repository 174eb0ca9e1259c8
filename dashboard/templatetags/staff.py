from datetime import datetime

from django import template
from django.utils.timesince import timesince

from dashboard.review import REASONS
from memories.vocabulary import StaleReason

register = template.Library()


@register.filter
def why_stale(reason: str) -> str:
    return REASONS[StaleReason(reason)]


@register.filter
def how_long(since: datetime) -> str:
    """Such as "3 months"."""
    words = timesince(since, depth=1)
    return "under a minute" if words.startswith("0") else words


@register.filter
def short(identifier: object) -> str:
    return str(identifier)[:8]


@register.filter
def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()
