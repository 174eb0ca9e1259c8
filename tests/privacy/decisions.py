"""What erasure and export do with each model that is not in `HOLDINGS`, and which text columns take no user's text."""

from django.apps import apps

# Erased with the child, the family or the account; exported under this key.
ERASED_AND_EXPORTED = {
    "children.Child": "child",
    "children.Family": "family",
    "children.User": "account",
    "children.ModelCalls": "model_calls",
    "account.EmailAddress": "email_addresses",
    "mfa.Authenticator": "second_factors",
    "dashboard.Reminder": "reminders",
}
# Erased with the account; not exported, for this reason.
ERASED_ONLY = {
    "children.AccountSession": "a way to sign in",
    "account.EmailConfirmation": "a way to sign in",
    "children.User_groups": "a staff role",
    "children.User_user_permissions": "a staff role",
    "children.JournalEntry": "ids and times of deletions and the like, kept for restoring a backup",
    "admin.LogEntry": "never written: nothing is edited through Django's own forms",
}
# Ids only, and kept as proof. Staff's copy for an access request has them under this key.
KEPT_AS_PROOF = {
    "dashboard.AuditEntry": "staff_access",
    "dashboard.PrivacyRequest": "privacy_requests",
    "memories.ErasureReceipt": None,  # there is nobody left to export it for
}
ABOUT_NO_FAMILY = {
    *("auth.Group", "auth.Group_permissions", "auth.Permission", "contenttypes.ContentType", "children.ApiKey"),
    *("memories.ExtractionRun", "memories.JobRun", "dashboard.Tally"),
}

# Filled by the server. Every other text column without fixed choices must be marked by the test of residue.
TAKES_NO_TEXT = {
    *("children.Child.told_of", "children.ConsentAnswer.told_of", "children.User.password"),
    *("children.Document.content_type", "children.Document.digest", "children.Document.scanned_pages"),
    *("memories.Memory.fact_hash", "memories.ErasureReceipt.counts", "dashboard.AuditEntry.child_ids"),
    "mfa.Authenticator.data",
}
TEXT_TYPES = ("CharField", "TextField", "JSONField", "ArrayField")


def all_models():
    return {model._meta.label: model for model in apps.get_models(include_auto_created=True)}


def columns_that_take_text():
    return [
        field
        for label, model in all_models().items()
        if label not in ABOUT_NO_FAMILY | ERASED_ONLY.keys()
        for field in model._meta.concrete_fields
        if field.get_internal_type() in TEXT_TYPES and not field.choices and str(field) not in TAKES_NO_TEXT
    ]
