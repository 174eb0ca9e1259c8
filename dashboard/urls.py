from django.urls import path

from dashboard.views import first_admin

urlpatterns = [path("admin/set-up/<token>", first_admin.set_up, name="first_admin")]
