"""The child's story: the timeline on screen and on paper, and what follows from several facts together."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from children.models import Child
from memories.insights import insights_for
from memories.pages.frame import child_page, page_of
from memories.timeline import steps_of
from memories.vocabulary import Category


@child_page
def timeline(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "timeline", "page": page_of(request, steps_of(child))}
    return TemplateResponse(request, "pages/timeline.html", context)


@child_page
def chronology(request: HttpRequest, child: Child) -> HttpResponse:
    """Every step, oldest first, as a review or a tribunal wants it. The one page with no limit on its length."""
    brief = "brief" in request.GET
    left_out = (Category.PREFERENCE, Category.BEHAVIOUR) if brief else ()
    steps = steps_of(child).exclude(memory__category__in=left_out).reverse()
    context = {"section": "timeline", "steps": steps, "brief": brief}
    return TemplateResponse(request, "pages/chronology.html", context)


@child_page
def insights(request: HttpRequest, child: Child) -> HttpResponse:
    page = page_of(request, insights_for(child, now=timezone.now()), size=10)
    cited = child.memories.with_origins().in_bulk({pk for insight in page for pk in insight.memory_ids})
    noticed = [(insight, [cited[pk] for pk in dict.fromkeys(insight.memory_ids) if pk in cited]) for insight in page]
    return TemplateResponse(request, "pages/insights.html", {"section": "insights", "page": page, "noticed": noticed})
