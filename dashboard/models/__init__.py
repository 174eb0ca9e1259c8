from dashboard.models.audit import AuditEntry
from dashboard.models.privacy import PrivacyRequest
from dashboard.models.reminder import Reminder
from dashboard.models.tally import Tally

__all__ = ["AuditEntry", "PrivacyRequest", "Reminder", "Tally"]
