"""The admin site. Every staff page passes through `StaffSite.admin_view`, and so through one gate."""

from collections.abc import Callable
from typing import Any

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required, permission_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.utils.decorators import method_decorator

from dashboard import access, navigation

# Django's admin and Plotly both style elements inline. Scripts stay as strict as on the parents' pages.
allow_inline_styles = csp_update({"style-src": [SELF, UNSAFE_INLINE]})


class StaffSite(admin.AdminSite):
    site_header = site_title = "Spektra staff"

    def has_permission(self, request: HttpRequest) -> bool:
        return access.is_admitted(request)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return allow_inline_styles(super().admin_view(view, cacheable))

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Django's own password, sign-out and look-up routes are left out: allauth has the first two."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", lambda request: redirect("account_logout"), name="logout"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
                for model, model_admin in self._registry.items()
            ),
        ]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"site_title": self.site_title, "navigation": navigation.links_for(request)}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return render(request, "admin/index.html", self.each_context(request) | {"title": "Staff tools"})

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Takes no password itself, which would go round allauth's rate limits. It sends each visitor onwards."""
        wanted = request.GET.get("next") or reverse("admin:index")
        if not request.user.is_authenticated:
            return redirect_to_login(wanted)
        if self.has_permission(request):
            return redirect("admin:index")
        if not request.user.is_staff:
            return _refuse(request, "These pages are for staff")
        if access.has_second_factor(request):
            return redirect_to_login(wanted, "mfa_reauthenticate")
        return _refuse(request, "Set up two-step sign-in", needs_second_factor=True)


def staff_page(permission: str | None = None, *, cacheable: bool = False) -> Callable[[Any], Any]:
    """Guard a view that is not a `ModelAdmin`'s."""

    def guard(view: Any) -> Any:
        return admin.site.admin_view(permission_required(permission or (), raise_exception=True)(view), cacheable)

    return guard


def show(request: HttpRequest, template: str, title: str, *, status: int = 200, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title}
    return render(request, f"dashboard/{template}.html", context, status=status)


def _refuse(request: HttpRequest, title: str, **context: Any) -> HttpResponse:
    return render(request, "dashboard/refused.html", {"title": title, **context}, status=403)
