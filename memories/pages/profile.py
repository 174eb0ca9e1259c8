"""Showing the one-page profile, and the form in which the parent picks and words its lines."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from children.models import Child
from memories.pages.frame import child_page
from memories.pages.paging import page_of
from memories.profile import MAX_CHARACTERS, MAX_LINE, MAX_LINES, Section, lines_of, save, suggested_section, usable

CHARACTERS_IN_LARGE_TYPE = 600


class LineForm(forms.Form):
    memory = forms.UUIDField(widget=forms.HiddenInput)
    chosen = forms.BooleanField(required=False)
    text = forms.CharField(required=False, max_length=MAX_LINE, widget=forms.TextInput({"dir": "auto"}))
    section = forms.ChoiceField(choices=Section.choices)

    def clean_text(self) -> str:
        text = " ".join(self.cleaned_data["text"].split())
        if self.cleaned_data.get("chosen") and not text:
            raise forms.ValidationError("Write a few words, or untick this line.")
        return text


class BaseLineForms(forms.BaseFormSet):
    @property
    def chosen(self) -> list[dict[str, Any]]:
        return [form.cleaned_data for form in self if form.cleaned_data.get("chosen")]

    def clean(self) -> None:
        lengths = [len(line.get("text", "")) for line in self.chosen]
        if len(lengths) > MAX_LINES:
            raise forms.ValidationError(f"One page holds {MAX_LINES} lines, and you have ticked {len(lengths)}.")
        if (extra := sum(lengths) - MAX_CHARACTERS) > 0:
            raise forms.ValidationError(f"That is about {extra // 6 + 1} words too long for one page. Shorten a line.")


LineForms = forms.formset_factory(LineForm, BaseLineForms, extra=0, max_num=100, absolute_max=100)


@child_page
def sheet(request: HttpRequest, child: Child) -> HttpResponse:
    lines, is_suggestion = lines_of(child)
    parts = [(section, [line for line in lines if line.section == section]) for section in Section]
    context = {"section": "profile", "parts": parts if lines else [], "is_suggestion": is_suggestion}
    context["is_short"] = sum(len(line.text) for line in lines) <= CHARACTERS_IN_LARGE_TYPE
    return TemplateResponse(request, "pages/profile.html", context)


@child_page
def edit(request: HttpRequest, child: Child) -> HttpResponse:
    lines, _ = lines_of(child)
    others = page_of(request, usable(child).exclude(pk__in=[line.memory_id for line in lines]), size=20)
    rows = [{"memory": line.memory_id, "chosen": True, "text": line.text, "section": line.section} for line in lines]
    rows += [
        {"memory": memory.pk, "text": memory.fact[:MAX_LINE], "section": suggested_section(memory) or Section.SUPPORT}
        for memory in others
    ]
    formset: Any = LineForms(request.POST) if request.method == "POST" else LineForms(initial=rows)
    if formset.is_valid():
        save(child, formset.chosen)
        return redirect("pages:profile", child.pk)
    context = {"section": "profile", "formset": formset, "page": others, "most": MAX_LINES}
    return TemplateResponse(request, "pages/edit_profile.html", context)
