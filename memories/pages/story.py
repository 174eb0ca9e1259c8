"""The timeline: a few steps at a time on screen, and all of it, oldest first, on paper."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from children.models import Child
from memories.pages.frame import child_page, page_of
from memories.timeline import steps_of


@child_page
def timeline(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "timeline", "page": page_of(request, steps_of(child))}
    return TemplateResponse(request, "pages/timeline.html", context)


@child_page
def chronology(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "timeline", "steps": steps_of(child).reverse()}
    return TemplateResponse(request, "pages/chronology.html", context)
