"""The front door, adding a child, and a child's details and consent."""

from django.contrib.auth.decorators import login_not_required
from django.db.models import F, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from children.models import Child
from memories.pages.frame import child_page, parent_of


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return TemplateResponse(request, "pages/welcome.html")
    parent = parent_of(request)
    children = parent.children.annotate(last_chat=Max("conversations__created_at"))
    if child := children.order_by(F("last_chat").desc(nulls_last=True), "created_at").first():
        return redirect("pages:chat", child.pk)
    return redirect("admin:index" if parent.is_staff else "pages:new_child")


def new_child(request: HttpRequest) -> HttpResponse:
    return TemplateResponse(request, "pages/new_child.html", {"has_children": parent_of(request).children.exists()})


@child_page
def child_settings(request: HttpRequest, child: Child) -> HttpResponse:
    context = {"section": "settings", "answer": child.consent_answers.order_by("created_at").last()}
    return TemplateResponse(request, "pages/settings.html", context)
