from importlib import import_module

from django.apps import AppConfig
from django.contrib.admin.apps import SimpleAdminConfig
from django.db.models.signals import post_migrate


class DashboardConfig(AppConfig):
    name = "dashboard"
    default = True

    def ready(self) -> None:
        post_migrate.connect(import_module("dashboard.roles").create_groups, sender=self)


class StaffAdminConfig(SimpleAdminConfig):
    """Discovers nothing: `dashboard.admin` says what is in the admin."""

    default = False
    default_site = "dashboard.site.StaffSite"

    def ready(self) -> None:
        super().ready()
        import_module("dashboard.admin")
