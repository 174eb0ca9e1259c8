from django.urls import path

from dashboard.views import api, first_admin, health, privacy, review, staff

urlpatterns = [
    path("api/admin/system-health/memory-stats", api.MemoryStatsEndpoint.as_view(), name="memory_stats"),
    path("admin/set-up/<token>", first_admin.set_up, name="first_admin"),
    path("admin/system-health", health.system_health, name="system_health"),
    path("admin/system-health/workers", health.workers, name="workers"),
    path("admin/system-health/retry", health.retry, name="retry"),
    path("admin/system-health/plotly.min.js", health.plotly_js, name="plotly"),
    path("admin/review", review.queue, name="review"),
    path("admin/review/decide", review.decide, name="decide"),
    path("admin/privacy/find", privacy.find_family, name="find_family"),
    path("admin/privacy/requests/<uuid:request_id>", privacy.privacy_request, name="privacy_request"),
    path("admin/privacy/<scope>/<uuid:subject_id>", privacy.log_request, name="log_request"),
    path("admin/staff", staff.staff, name="staff"),
]
