from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from children.models import ApiKey
from children.models.accounts import MAX_KEY_NAME_LENGTH
from dashboard.access import staff_member
from dashboard.admin.base import ReadOnlyAdmin, badge
from dashboard.models import AuditEntry
from dashboard.site import show, staff_page


class KeyForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_KEY_NAME_LENGTH, help_text="The program that will use it, such as “Helpline bot”."
    )


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnlyAdmin):
    introduction = "A key reaches only the children that it created. It is never staff."
    pages = ("changelist",)
    list_display = ("name", "begins", "created_at", "last_use", "standing", "changes")
    list_display_links = None

    def get_urls(self) -> list[URLPattern]:
        may_change = staff_page("children.change_apikey")
        return [
            path("add/", staff_page("children.add_apikey")(issue), name="children_apikey_add"),
            path("<uuid:key_id>/replace/", may_change(replace), name="children_apikey_replace"),
            path("<uuid:key_id>/revoke/", may_change(revoke), name="children_apikey_revoke"),
            *super().get_urls(),
        ]

    def begins(self, key: ApiKey) -> str:
        return format_html('<span class="id">{}…</span>', key.prefix)

    def last_use(self, key: ApiKey) -> Any:
        return key.last_used_at or "Never"

    @admin.display(description="state")
    def standing(self, key: ApiKey) -> str:
        return badge("Revoked") if key.revoked_at else badge("In use", "good")

    @admin.display(description="actions")
    def changes(self, key: ApiKey) -> str:
        actions = {"replace": "Replace secret"} | ({} if key.revoked_at else {"revoke": "Revoke"})
        links = [(reverse(f"admin:children_apikey_{name}", args=[key.pk]), label) for name, label in actions.items()]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)


@transaction.atomic
def issue(request: HttpRequest) -> HttpResponse:
    form = KeyForm(request.POST or None, label_suffix="")
    if not form.is_valid():
        return show(request, "key", "Create an API key", form=form)
    return _show_secret(request, *ApiKey.issue(form.cleaned_data["name"]))


@transaction.atomic
def replace(request: HttpRequest, key_id: UUID) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=key_id)
    if request.method != "POST":
        return show(request, "key", "Replace this key’s secret?", key=key, children=key.children.count())
    return _show_secret(request, key, key.rotate())


@transaction.atomic
def revoke(request: HttpRequest, key_id: UUID) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=key_id)
    if request.method != "POST":
        return show(request, "key", "Revoke this key?", key=key, children=key.children.count(), revoking=True)
    key.revoke(now=timezone.now())
    AuditEntry.record(AuditEntry.Action.REVOKED_KEY, by=staff_member(request), on=key.pk)
    messages.success(request, "The key has been revoked.")
    return redirect("admin:children_apikey_changelist")


def _show_secret(request: HttpRequest, key: ApiKey, secret: str) -> HttpResponse:
    """In this one response. A redirect would have to carry the secret in the session or a cookie."""
    # Whoever has seen the secret can read the key's children.
    children = key.children.values_list("pk", flat=True)
    AuditEntry.record(AuditEntry.Action.ISSUED_KEY, by=staff_member(request), children=children, on=key.pk)
    return show(request, "key", "Copy the secret now", key=key, secret=secret)
