from django.contrib import admin
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils.html import format_html

from children.models import Child
from dashboard.admin.base import ReadOnlyAdmin, badge, one_of
from dashboard.models import AuditEntry
from memories import erasure

REMEMBERING = {
    "on": ("On", Q(consent=True, restricted=False)),
    "off": ("No consent", Q(consent=False)),
    "restricted": ("Restricted", Q(restricted=True)),
}


@admin.register(Child)
class ChildAdmin(ReadOnlyAdmin):
    introduction = "Newest first. Open a child to erase, export or restrict their data."
    audit_as, child_field = AuditEntry.Action.READ_DETAILS, "pk"
    list_display = ("called", "held_by", "external_id", "remembering", "created_at")
    list_select_related = ("family__user", "family__api_key")
    list_filter = (one_of("remembering", REMEMBERING),)
    search_fields = ("name", "external_id", "family__user__email")
    id_search_fields = ("id", "family")
    search_help_text = "Search by name, e-mail address or id."
    fields = ("called", "id", "held_by", "date_of_birth", "external_id", "created_at", "remembering", "answers", "held")

    @admin.display(description="name")
    def called(self, child: Child) -> str:
        return format_html("<bdi>{}</bdi>", child.name)

    def held_by(self, child: Child) -> str:
        family = child.family
        return f"Key: {family.api_key.name}" if family.api_key else str(family.user and family.user.email)

    def remembering(self, child: Child) -> str:
        if child.restricted:
            return badge("Restricted", "warning")
        return badge("On", "good") if child.consent else badge("No consent")

    @admin.display(description="consent")
    def answers(self, child: Child) -> str:
        return render_to_string("dashboard/consent.html", {"answers": child.consent_answers.order_by("created_at")})

    def held(self, child: Child) -> str:
        return render_to_string("dashboard/counts.html", {"counts": erasure.preview([child])})
