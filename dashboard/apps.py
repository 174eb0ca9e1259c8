from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class DashboardConfig(AppConfig):
    name = "dashboard"
    default = True


class StaffAdminConfig(admin_apps.AdminConfig):
    default = False
