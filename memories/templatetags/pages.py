"""Tags and filters for the parent's pages."""

from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from children.models import Message
from memories import policy
from memories.language import dates
from memories.models import MemoryEvent
from memories.pages import markdown, words

register = template.Library()

register.filter("markdown", markdown.as_html)
register.filter("category_name", lambda category: words.CATEGORIES[category])
register.filter("why_stale", lambda reason: words.STALE_REASONS[reason])
register.filter("why_unsure", lambda reason: words.DOUBTS[reason])
register.filter("insight_name", lambda kind: words.INSIGHTS[kind])
register.simple_tag(lambda: words.CATEGORIES, name="categories")


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag
def this_site() -> dict[str, Any]:
    """What a parent is told about how this site is set up."""
    return {
        "model_host": settings.MODEL_HOST,
        "has_mail_server": settings.HAS_MAIL_SERVER,
        # A path on the server is shown only to someone who is sitting at it.
        "mail_folder": settings.EMAIL_FILE_PATH if settings.LOOPBACK_ONLY else None,
        "restorable_days": policy.RESTORABLE_FOR.days,
    }


@register.filter
def source_url(origin: Message) -> str:
    """Where the message, or the passage of a document, can be read."""
    if origin.document_id:
        page = reverse("pages:document_text", args=[origin.child_id, origin.document_id])
    else:
        page = reverse("pages:conversation", args=[origin.child_id, origin.conversation_id])
    return f"{page}?message={origin.pk}#m{origin.pk}"


@register.filter
def when(step: MemoryEvent) -> str:
    """A step's date, no more exact than the parent was. A tribunal must not read "in 2021" as New Year's Day."""
    period = next(dates.periods(step.memory.fact), None)
    if period is None:
        return f"Noted {date_format(dates.local_day(step.happened_at), 'j F Y')}"
    first, last = period
    if first == last:
        return date_format(first, "j F Y")
    if (first.year, first.month) == (last.year, last.month):
        return date_format(first, "F Y")
    if (first.month, last.month) == (1, 12):
        return str(first.year)
    return f"{date_format(first, 'F Y')} to {date_format(last, 'F Y')}"
