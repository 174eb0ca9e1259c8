from django.contrib import admin
from django.urls import include, path

from spektra import health

urlpatterns = [
    path("healthz", health.healthz),
    # Matching is in order, and the API has the most requests to answer.
    path("", include("memories.api.urls")),
    path("", include("memories.pages.urls")),
    path("", include("dashboard.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "memories.api.errors.bad_request"
handler404 = "memories.api.errors.not_found"
handler500 = "memories.api.errors.server_error"
