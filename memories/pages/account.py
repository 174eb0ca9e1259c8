"""The parent's own rights: a copy of everything, and erasure."""

from collections import defaultdict
from operator import itemgetter
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.views import EmailView
from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from children.accounts import ChangeAddressForm, has_confirmed_address
from children.models import Child
from memories import erasure, export
from memories.models import ErasureReceipt
from memories.pages.frame import child_page, parent_of

RECEIPT_COOKIE = "receipt"


class Confirmation(forms.Form):
    """The same word for everyone: a name can hold letters that the keyboard in hand cannot type."""

    word = forms.RegexField(
        r"(?i)^erase$",
        strip=True,
        label="Type ERASE to confirm",
        widget=forms.TextInput({"autocomplete": "off"}),
        error_messages=dict.fromkeys(("invalid", "required"), "Type the word ERASE. Nothing has been erased yet."),
    )


class ChangeAddress(EmailView):
    def get_form_class(self) -> type[ChangeAddressForm]:
        return ChangeAddressForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context) | {"confirmed": has_confirmed_address(self.request.user)}


def overview(request: HttpRequest) -> HttpResponse:
    children = parent_of(request).children.order_by("created_at")
    return TemplateResponse(request, "pages/account.html", {"children": children})


def json_copy(request: HttpRequest) -> HttpResponse:
    response = JsonResponse(_everything(request), json_dumps_params={"indent": 2, "ensure_ascii": False})
    return _as_download(response, "json")


def readable_copy(request: HttpRequest) -> HttpResponse:
    """One file that needs nothing from this site, so that it can still be read after an erasure."""
    held = _everything(request)
    for about in held["children"]:
        turns = defaultdict(list)
        for message in sorted(about["messages"], key=itemgetter("sent_at")):
            turns[message["conversation_id"] or message["document_id"]].append(message)
        threads = about["conversations"] + about["documents"]
        about["threads"] = [(thread, turns[thread["id"]]) for thread in threads if thread["id"] in turns]
    return _as_download(TemplateResponse(request, "pages/copy.html", {"held": held}), "html")


@child_page
def erase_child(request: HttpRequest, child: Child) -> HttpResponse:
    form = Confirmation(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _show(erasure.erase(erasure.Scope.CHILD, child.pk, by=parent_of(request), now=timezone.now()))
    context = {"section": "settings", "form": form, "counts": erasure.preview([child])}
    return TemplateResponse(request, "pages/erase.html", context)


@reauthentication_required
def close(request: HttpRequest) -> HttpResponse:
    parent = parent_of(request)
    form = Confirmation(request.POST if request.method == "POST" else None)
    if form.is_valid():
        receipt = erasure.erase(erasure.Scope.ACCOUNT, parent.pk, by=parent, now=timezone.now())
        auth.logout(request)
        return _show(receipt)
    return TemplateResponse(request, "pages/close.html", {"form": form, "counts": erasure.preview(parent.children)})


@login_not_required
def erased(request: HttpRequest) -> HttpResponse:
    receipt_id = request.get_signed_cookie(RECEIPT_COOKIE, default=None)
    if receipt_id and (receipt := ErasureReceipt.objects.filter(pk=receipt_id).first()):
        return TemplateResponse(request, "pages/erased.html", {"receipt": receipt, "counts": receipt.counts})
    return redirect("pages:home")


def _show(receipt: ErasureReceipt) -> HttpResponse:
    # A cookie, as there may no longer be an account to show it to.
    page = reverse("pages:erased")
    response = redirect(page)
    response.set_signed_cookie(RECEIPT_COOKIE, str(receipt.pk), max_age=600, path=page, httponly=True, samesite="Lax")
    return response


def _everything(request: HttpRequest) -> dict[str, Any]:
    return export.export_account(parent_of(request), now=timezone.now())


def _as_download(response: HttpResponse, extension: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, f"spektra-{timezone.localdate()}.{extension}")
    return response
