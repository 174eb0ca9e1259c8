import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="AccountSession",
            fields=[
                (
                    "session_key",
                    models.CharField(max_length=40, primary_key=True, serialize=False, verbose_name="session key"),
                ),
                ("session_data", models.TextField(verbose_name="session data")),
                ("expire_date", models.DateTimeField(db_index=True, verbose_name="expire date")),
                ("account_id", models.UUIDField(db_index=True, null=True)),
            ],
            options={
                "verbose_name": "session",
                "verbose_name_plural": "sessions",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("prefix", models.CharField(editable=False, help_text="The key's first characters.", max_length=12)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("last_used_at", models.DateTimeField(editable=False, null=True)),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "API key",
            },
        ),
        migrations.CreateModel(
            name="Child",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("date_of_birth", models.DateField(blank=True, null=True)),
                (
                    "pronouns",
                    models.CharField(
                        blank=True, choices=[("he", "He"), ("she", "She"), ("they", "They")], max_length=4
                    ),
                ),
                ("external_id", models.CharField(blank=True, db_index=True, max_length=200)),
                (
                    "consent",
                    models.BooleanField(default=False, help_text="Whether the parent has agreed to remembering."),
                ),
                (
                    "told_of",
                    models.CharField(
                        blank=True,
                        help_text="The outside model's host that the parent was last told about.",
                        max_length=255,
                    ),
                ),
                (
                    "restricted",
                    models.BooleanField(default=False, help_text="The data is kept, but not read, used or reviewed."),
                ),
                ("last_deletion_at", models.DateTimeField(editable=False, null=True)),
                ("purged_up_to", models.DateTimeField(editable=False, null=True)),
                ("changed_school_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name_plural": "children",
                "permissions": (("erase_child", "Can erase a child, a family or an account"),),
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("email", models.EmailField(max_length=254, unique=True, verbose_name="e-mail address")),
                ("is_staff", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "account",
            },
        ),
        migrations.CreateModel(
            name="ConsentAnswer",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("given", models.BooleanField()),
                ("told_of", models.CharField(blank=True, max_length=255)),
                (
                    "child",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="consent_answers", to="children.child"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "standing",
                    models.BooleanField(
                        default=False, help_text="Where the proxy records turns that name no conversation."
                    ),
                ),
                (
                    "child",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="conversations", to="children.child"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("title", models.CharField(max_length=200)),
                (
                    "dated",
                    models.DateField(blank=True, help_text="Empty if it bears no date and none was given.", null=True),
                ),
                ("content_type", models.CharField(max_length=20)),
                (
                    "digest",
                    models.CharField(help_text="Of the text, so that adding it twice adds nothing.", max_length=64),
                ),
                ("tags", models.JSONField(blank=True, default=list, help_text="Given to each memory learned from it.")),
                (
                    "source",
                    models.CharField(blank=True, help_text="Given to each memory learned from it.", max_length=100),
                ),
                (
                    "other_name",
                    models.CharField(blank=True, help_text="Its subject's name, if not the child's.", max_length=100),
                ),
                (
                    "is_about_child",
                    models.BooleanField(
                        default=True, help_text="If it seems not to be, its facts wait for the parent."
                    ),
                ),
                (
                    "scanned_pages",
                    models.JSONField(blank=True, default=list, help_text="Pages that are pictures, and so unread."),
                ),
                (
                    "child",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="children.child"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Family",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("label", models.CharField(blank=True, help_text="A key's own name for this family.", max_length=200)),
                (
                    "api_key",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="families",
                        to="children.apikey",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="family",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "families",
            },
        ),
        migrations.AddField(
            model_name="child",
            name="family",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="children", to="children.family"
            ),
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("user", "User"), ("assistant", "Assistant")], default="user", max_length=9
                    ),
                ),
                ("content", models.TextField()),
                ("heading", models.CharField(blank=True, help_text="A passage's section.", max_length=200)),
                ("page", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("external_id", models.CharField(blank=True, max_length=200)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reading",
                    models.CharField(
                        choices=[
                            ("unread", "Unread"),
                            ("read", "Read"),
                            ("failed", "Failed"),
                            ("withheld", "Withheld"),
                        ],
                        default="unread",
                        max_length=8,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "child",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="messages", to="children.child"
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="children.conversation",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="children.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelCalls",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(choices=[("reply", "Reply"), ("extraction", "Extraction")], max_length=10),
                ),
                ("day", models.DateField()),
                ("count", models.PositiveIntegerField(default=0)),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "model calls",
            },
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("standing", True)), fields=("child",), name="one_standing_conversation"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("child", "digest"), name="document_once_per_child"),
        ),
        migrations.AddConstraint(
            model_name="family",
            constraint=models.CheckConstraint(
                condition=models.Q(("user", None), ("api_key", None), _connector="XOR"), name="family_has_one_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="family",
            constraint=models.UniqueConstraint(
                condition=models.Q(("label", ""), _negated=True),
                fields=("api_key", "label"),
                name="family_label_per_key",
            ),
        ),
        migrations.AddIndex(
            model_name="child",
            index=models.Index(condition=models.Q(("restricted", True)), fields=["id"], name="child_restricted"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["conversation", "sent_at", "id"], name="message_in_order"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("reading__in", ("unread", "failed"))),
                fields=["reading", "conversation", "sent_at", "id"],
                name="message_unfinished",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.CheckConstraint(
                condition=models.Q(("conversation", None), ("document", None), _connector="XOR"),
                name="message_in_one_thread",
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("conversation", "external_id"),
                name="message_once_per_conversation",
            ),
        ),
        migrations.AddConstraint(
            model_name="modelcalls",
            constraint=models.UniqueConstraint(fields=("account", "purpose"), name="calls_once_per_account"),
        ),
        migrations.AddConstraint(
            model_name="modelcalls",
            constraint=models.UniqueConstraint(
                condition=models.Q(("account", None)), fields=("purpose",), name="calls_once_for_the_site"
            ),
        ),
    ]
