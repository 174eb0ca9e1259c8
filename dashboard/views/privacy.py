from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from children.errors import WrongStateError
from dashboard import desk, subjects
from dashboard.access import staff_member
from dashboard.models import AuditEntry, PrivacyRequest
from dashboard.site import show, staff_page
from dashboard.subjects import Subject
from memories import erasure


class Search(forms.Form):
    q = forms.CharField(
        label="E-mail address, child’s name or external id", max_length=254, widget=forms.SearchInput({"autofocus": ""})
    )


class DetailsForm(forms.ModelForm):
    identity = forms.ChoiceField(
        label="Identity check",
        choices=PrivacyRequest.Identity.choices,
        required=False,
        help_text="Nothing can be done until you know who is asking.",
    )

    class Meta:
        model = PrivacyRequest
        fields: tuple[str, ...] = ("received_on", "identity", "extended")
        widgets: dict[str, Any] = {"received_on": forms.DateInput({"type": "date"}, "%Y-%m-%d")}

    def clean_received_on(self) -> date:
        if not date(2000, 1, 1) <= self.cleaned_data["received_on"] <= timezone.localdate():
            raise forms.ValidationError("Enter the day that the request arrived: today, or an earlier day.")
        return self.cleaned_data["received_on"]


class NewRequestForm(DetailsForm):
    kind = forms.ChoiceField(
        label="What do they ask for?",
        widget=forms.RadioSelect,
        choices=[
            (PrivacyRequest.Kind.ERASURE, "Erasure: remove everything for good"),
            (PrivacyRequest.Kind.ACCESS, "Access: a copy of everything held"),
            (PrivacyRequest.Kind.RESTRICTION, "Restriction: keep it, but stop using it"),
        ],
    )

    class Meta(DetailsForm.Meta):
        fields = ("kind", "received_on", "identity")


@staff_page("dashboard.add_privacyrequest")
@require_safe
def find_family(request: HttpRequest) -> HttpResponse:
    form = Search(request.GET or None, label_suffix="")
    found = subjects.find(form.cleaned_data["q"]) if form.is_valid() else None
    _note_reading(request, found or [])
    return show(request, "find_family", "Find a family", form=form, found=found, most=subjects.MOST_FOUND)


@staff_page("dashboard.add_privacyrequest")
@require_http_methods(["GET", "POST"])
def log_request(request: HttpRequest, scope: str, subject_id: UUID) -> HttpResponse:
    subject = subjects.subject(scope, subject_id) if scope in erasure.Scope.values else None
    if subject is None:
        raise Http404
    initial = {"received_on": timezone.localdate(), "kind": request.GET.get("kind")}
    form = NewRequestForm(request.POST or None, initial=initial, label_suffix="")
    if form.is_valid():
        return redirect("privacy_request", desk.log(subject, **form.cleaned_data, by=staff_member(request)).pk)
    _note_reading(request, [subject])
    return show(request, "log_request", "Log a request", form=form, subject=subject)


@staff_page("dashboard.change_privacyrequest")
@require_http_methods(["GET", "POST"])
def privacy_request(request: HttpRequest, request_id: UUID) -> HttpResponse:
    case = get_object_or_404(PrivacyRequest, pk=request_id)
    amendment = request.POST if request.POST.get("step") == "amend" else None
    form = DetailsForm(amendment, initial=forms.model_to_dict(case), label_suffix="")
    if request.method == "POST" and not form.errors:
        try:
            return _take_step(request, case, form) or redirect("privacy_request", case.pk)
        except WrongStateError as refusal:
            messages.error(request, str(refusal))
            return redirect("privacy_request", case.pk)

    subject = subjects.subject(case.scope, case.subject_id)
    _note_reading(request, [subject] if subject else [])
    return show(
        request,
        "privacy_request",
        f"{case.get_kind_display()} request",
        case=case,
        subject=subject,
        form=form,
        preview=erasure.preview(subject.children) if subject and not case.closed_at else None,
        ways_to_close=desk.ways_to_close(case, subject),
        history=AuditEntry.objects.filter(object_id=case.pk).with_actors().order_by("created_at"),
    )


def _take_step(request: HttpRequest, case: PrivacyRequest, amendment: DetailsForm) -> HttpResponse | None:
    user, now, answer = staff_member(request), timezone.now(), request.POST.get("answer", "")
    match request.POST.get("step"):
        case "amend":
            desk.amend(case, **amendment.cleaned_data, by=user)
            messages.success(request, "Saved.")
        case "erase" if not user.has_perm("children.erase_child"):
            raise PermissionDenied
        case "erase" if answer.strip().casefold() != "erase":
            raise WrongStateError("Nothing was erased. Type ERASE to confirm.")
        case "erase":
            desk.erase(case, by=user, now=now)
        case "download":
            return JsonResponse(
                desk.copy_for(case, by=user, now=now),
                json_dumps_params={"indent": 2, "ensure_ascii": False},
                headers={"Content-Disposition": f'attachment; filename="spektra-request-{case.pk}.json"'},
            )
        case "restrict":
            desk.restrict(case, by=user, now=now)
        case "lift" if answer != "told":
            raise WrongStateError("Tell the person before you lift the restriction.")
        case "lift":
            desk.lift(case, by=user)
        case "close":
            desk.close(case, outcome=answer, by=user, now=now)
        case _:
            raise WrongStateError("Choose what to do.")
    return None


def _note_reading(request: HttpRequest, shown: list[Subject]) -> None:
    user, action = staff_member(request), AuditEntry.Action.READ_DETAILS
    AuditEntry.record(action, by=user, children=(pk for subject in shown for pk in subject.child_ids))
    for subject in shown:
        if not subject.children:
            AuditEntry.record(action, by=user, on=subject.id)
