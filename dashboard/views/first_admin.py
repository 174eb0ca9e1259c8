from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.utils import perform_login
from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from children.errors import WrongStateError
from children.models import User
from dashboard import first_admin

NEW_PASSWORD = forms.PasswordInput({"autocomplete": "new-password"})


class AdministratorForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    password1 = forms.CharField(label="Password", help_text="At least 10 characters.", strip=False, widget=NEW_PASSWORD)
    password2 = forms.CharField(label="Password again", strip=False, widget=NEW_PASSWORD)

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        if User.objects.filter(email=email).exists() or EmailAddress.objects.filter(email=email).exists():
            raise forms.ValidationError("This address already has an account. Use another for the administrator.")
        return email

    def clean_password1(self) -> str:
        password_validation.validate_password(self.cleaned_data["password1"])
        return self.cleaned_data["password1"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "password1" in data and "password2" in data and data["password1"] != data["password2"]:
            self.add_error("password2", "The two passwords are not the same.")
        return data


@login_not_required
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.is_open(token):
        return _closed(request)
    form = AdministratorForm(request.POST if request.method == "POST" else None, label_suffix="")
    if not form.is_valid():
        return render(request, "dashboard/first_admin.html", {"title": "Create the first administrator", "form": form})
    try:
        user = first_admin.create(token, email=form.cleaned_data["email"], password=form.cleaned_data["password1"])
    except WrongStateError:
        return _closed(request)
    return perform_login(request, user, redirect_url=reverse("admin:index"))


def _closed(request: HttpRequest) -> HttpResponse:
    return render(request, "dashboard/first_admin.html", {"title": "This link no longer works"}, status=404)
