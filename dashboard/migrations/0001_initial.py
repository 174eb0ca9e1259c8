import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("children", "0001_initial"),
        ("memories", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reminder",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("sent_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("actor_id", models.UUIDField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("read_queue", "Read the review queue"),
                            ("read_memories", "Read memories"),
                            ("read_candidates", "Read candidates"),
                            ("read_details", "Read a family’s details"),
                            ("asked", "Asked the parent"),
                            ("kept", "Kept a memory"),
                            ("deleted", "Deleted a memory"),
                            ("restored", "Undid a deletion"),
                            ("retried", "Retried failed windows"),
                            ("logged_request", "Logged a request"),
                            ("changed_request", "Changed a request"),
                            ("exported", "Downloaded a copy"),
                            ("restricted", "Restricted"),
                            ("lifted", "Lifted a restriction"),
                            ("erased", "Erased"),
                            ("issued_key", "Was given a key’s secret"),
                            ("revoked_key", "Revoked an API key"),
                            ("changed_roles", "Changed someone’s roles"),
                            ("reset_second_factor", "Reset someone’s two-step sign-in"),
                            ("first_administrator", "Became the first administrator"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "child_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
                ),
                (
                    "object_id",
                    models.UUIDField(
                        help_text="The memory, request, key or account, if there was just one.", null=True
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit log",
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(fields=["created_at", "id"], name="audit_newest"),
                    models.Index(fields=["action", "created_at", "id"], name="audit_action"),
                    models.Index(fields=["actor_id", "created_at", "id"], name="audit_actor"),
                    models.Index(fields=["object_id"], name="audit_object"),
                    django.contrib.postgres.indexes.GinIndex(fields=["child_ids"], name="audit_children"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "measure",
                    models.CharField(
                        choices=[
                            ("active", "Active memories, by category and the day they go stale"),
                            ("learned", "Memories that are not deleted, by the day they were learned"),
                            ("rejected", "Rejected candidates, by reason and day"),
                            ("tokens", "Tokens used by extraction, by day"),
                            ("errors", "Failed tries at a window, by exception and day"),
                        ],
                        max_length=8,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=100)),
                ("day", models.DateField(help_text="In UTC. The last possible date stands for never.")),
                ("amount", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["measure", "day"], name="tally_by_day")],
            },
        ),
        migrations.CreateModel(
            name="PrivacyRequest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("erasure", "Erasure"), ("access", "Access"), ("restriction", "Restriction")],
                        max_length=11,
                        verbose_name="right",
                    ),
                ),
                (
                    "scope",
                    models.CharField(
                        choices=[("child", "Child"), ("family", "Family"), ("account", "Account")], max_length=7
                    ),
                ),
                ("subject_id", models.UUIDField(db_index=True)),
                ("received_on", models.DateField(verbose_name="date received")),
                (
                    "identity",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Not checked yet"),
                            ("account_email", "Replied from the account’s e-mail address"),
                            ("document", "Showed an identity document"),
                            ("key_holder", "Confirmed by the holder of the API key"),
                        ],
                        max_length=13,
                        verbose_name="identity check",
                    ),
                ),
                (
                    "extended",
                    models.BooleanField(
                        default=False,
                        help_text="Only for a complex request, and only if the person was told within the first month.",
                        verbose_name="extend the deadline by two months",
                    ),
                ),
                ("due_on", models.DateField(editable=False, verbose_name="deadline")),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("erased", "Erased"),
                            ("copy_sent", "Copy Sent"),
                            ("restricted", "Restricted"),
                            ("lifted", "Restriction lifted"),
                            ("withdrawn", "Withdrawn by the person"),
                            ("refused", "Refused"),
                            ("nothing_held", "Nothing Held"),
                        ],
                        max_length=12,
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "receipt",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="memories.erasurereceipt",
                    ),
                ),
            ],
            options={
                "default_permissions": ("add", "change", "view"),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("outcome", ""), models.Q(("closed_at", None), _negated=True), _connector="XOR"
                        ),
                        name="request_closed_with_outcome",
                    )
                ],
            },
        ),
    ]
