"""Giving roles. Nobody sets another person's password, address or second factor: that would be a way into a family."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from children.errors import WrongStateError
from children.models import User
from dashboard import roles
from dashboard.access import staff_member
from dashboard.site import show, staff_page


class RolesForm(forms.Form):
    email = forms.EmailField(label="E-mail address", help_text="They sign up first, as a parent would.")
    roles = forms.MultipleChoiceField(
        choices=[(role, role) for role in roles.ROLES], required=False, widget=forms.CheckboxSelectMultiple
    )

    def clean_email(self) -> User:
        email = self.cleaned_data["email"].lower()
        accounts = User.objects.filter(email=email)
        if settings.HAS_MAIL_SERVER:
            # Anyone can sign up with a colleague's address. Staff from before the mail server can still lose a role.
            accounts = accounts.filter(Q(is_staff=True) | Q(emailaddress__email=email, emailaddress__verified=True))
        if account := accounts.first():
            return account
        raise forms.ValidationError("No account has confirmed this address. Ask them to sign up first.")


@staff_page("children.change_user")
@require_http_methods(["GET", "POST"])
def staff(request: HttpRequest) -> HttpResponse:
    form = RolesForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            roles.assign(form.cleaned_data["email"], form.cleaned_data["roles"], by=staff_member(request))
        except WrongStateError as refusal:
            form.add_error("email", str(refusal))
        else:
            messages.success(request, "Roles saved.")
            return redirect("staff")
    accounts = User.objects.filter(is_staff=True).order_by("email").prefetch_related("groups", "authenticator_set")
    members = [(account, roles.roles_of(account)) for account in accounts]
    return show(request, "staff", "Staff", form=form, members=members, roles=roles.ROLES)
