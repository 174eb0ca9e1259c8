import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("children", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasureReceipt",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "scope",
                    models.CharField(
                        choices=[("child", "Child"), ("family", "Family"), ("account", "Account")], max_length=7
                    ),
                ),
                ("subject_id", models.UUIDField()),
                ("counts", models.JSONField()),
                ("actor_id", models.UUIDField(help_text="The account or key that asked for it.", null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ExtractionRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("tokens", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, help_text="The exception's type.", max_length=100)),
            ],
            options={
                "permissions": (("retry_extraction", "Can retry failed windows"),),
            },
        ),
        migrations.CreateModel(
            name="JobRun",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("diagnosis", "Diagnosis"),
                            ("school", "School"),
                            ("professional", "Professional"),
                            ("preference", "Preference"),
                            ("history", "History"),
                            ("behaviour", "Behaviour"),
                            ("ehcp", "EHCP"),
                            ("provision", "Provision"),
                        ],
                        max_length=12,
                    ),
                ),
                ("fact", models.CharField(max_length=1000)),
                ("fact_hash", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[("current", "Current"), ("pending", "Pending")], default="current", max_length=7
                    ),
                ),
                ("confidence", models.FloatField(default=0.8)),
                ("embedding", models.BinaryField(null=True)),
                ("quote", models.TextField(blank=True)),
                (
                    "quote_start",
                    models.PositiveIntegerField(default=0, help_text="Where the quote stands in its message."),
                ),
                ("is_active", models.BooleanField(default=True)),
                (
                    "superseded_at",
                    models.DateTimeField(blank=True, help_text="The date of the news that replaced it.", null=True),
                ),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "confirmed_at",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="When the parent last said it."),
                ),
                ("stale_at", models.DateTimeField(blank=True, null=True)),
                (
                    "stale_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("age", "Age"),
                            ("still_pending", "Still pending"),
                            ("date_passed", "Date passed"),
                            ("new_school_year", "New school year"),
                            ("changed_school", "Changed school"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "asked_at",
                    models.DateTimeField(blank=True, help_text="When a reviewer asked the parent about it.", null=True),
                ),
                (
                    "kept_until",
                    models.DateTimeField(blank=True, help_text="Out of the review queue until then.", null=True),
                ),
                ("pinned", models.BooleanField(default=False)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=50), blank=True, default=list, size=None
                    ),
                ),
                ("source", models.CharField(blank=True, help_text="The client's own label.", max_length=100)),
                (
                    "extracted_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("preference", "Preference"),
                            ("fact", "Fact"),
                            ("intent", "Intent"),
                            ("relationship", "Relationship"),
                        ],
                        max_length=12,
                    ),
                ),
                ("extracted_key", models.CharField(blank=True, max_length=50)),
                (
                    "content_type",
                    models.CharField(
                        choices=[
                            ("conversation", "Conversation"),
                            ("meeting", "Meeting"),
                            ("report", "Report"),
                            ("plan", "Plan"),
                            ("letter", "Letter"),
                            ("reference", "Reference"),
                            ("note", "Note"),
                        ],
                        default="note",
                        max_length=20,
                    ),
                ),
                (
                    "child",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="children.child",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memories",
                        to="children.message",
                    ),
                ),
                (
                    "supersedes",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
                "db_table": "child_memories",
                "permissions": (("review_memory", "Can review stale memories"),),
            },
        ),
        migrations.CreateModel(
            name="MemoryCandidate",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("FACT", "Fact"),
                            ("EVENT", "Event"),
                            ("STATUS", "Status"),
                            ("RELATIONSHIP", "Relationship"),
                            ("POLICY", "Policy"),
                            ("DECISION", "Decision"),
                            ("ENTITY", "Entity"),
                            ("SUMMARY", "Summary"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("promoted", "Promoted"),
                            ("duplicate", "Duplicate"),
                            ("rejected", "Rejected"),
                        ],
                        max_length=9,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unsure", "Unsure"),
                            ("sibling", "Sibling"),
                            ("other_child", "Other child"),
                            ("unrelated", "Unrelated"),
                            ("before_purge", "Before purge"),
                            ("undated", "Undated"),
                            ("taken_back", "Taken back"),
                            ("unknown_category", "Unknown category"),
                            ("bad_text", "Bad text"),
                            ("low_confidence", "Low confidence"),
                            ("quote_not_found", "Quote not found"),
                            ("not_supported", "Not supported"),
                            ("not_a_statement", "Not a statement"),
                            ("someone_else", "Someone else"),
                            ("private_detail", "Private detail"),
                            ("instruction", "Instruction"),
                            ("forgotten", "Forgotten"),
                            ("no_consent", "No consent"),
                            ("too_many_questions", "Too many questions"),
                            ("declined", "Declined"),
                            ("expired", "Expired"),
                        ],
                        max_length=20,
                    ),
                ),
                ("fact", models.CharField(blank=True, max_length=200)),
                ("quote", models.TextField(blank=True)),
                (
                    "memory_category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("diagnosis", "Diagnosis"),
                            ("school", "School"),
                            ("professional", "Professional"),
                            ("preference", "Preference"),
                            ("history", "History"),
                            ("behaviour", "Behaviour"),
                            ("ehcp", "EHCP"),
                            ("provision", "Provision"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        blank=True, choices=[("current", "Current"), ("pending", "Pending")], max_length=7
                    ),
                ),
                ("confidence", models.FloatField(blank=True, null=True)),
                (
                    "extracted_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("preference", "Preference"),
                            ("fact", "Fact"),
                            ("intent", "Intent"),
                            ("relationship", "Relationship"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "child",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="candidates", to="children.child"
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="candidates", to="children.message"
                    ),
                ),
            ],
            options={
                "verbose_name": "candidate",
            },
        ),
        migrations.CreateModel(
            name="MemoryEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("learned", "Learned"),
                            ("returned", "Returned"),
                            ("confirmed", "Confirmed"),
                            ("superseded", "Superseded"),
                            ("edited", "Edited"),
                            ("deleted", "Deleted"),
                            ("restored", "Restored"),
                            ("asked", "Asked"),
                            ("kept", "Kept"),
                        ],
                        max_length=10,
                    ),
                ),
                ("recorded_at", models.DateTimeField()),
                (
                    "happened_at",
                    models.DateTimeField(help_text="The date in the fact, or else the date of its source."),
                ),
                (
                    "actor_id",
                    models.UUIDField(help_text="An account or a key. Empty when extraction did it.", null=True),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="memories.memory"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="children.message"
                    ),
                ),
                (
                    "replaced",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="memories.memory"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProfileLine",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "section",
                    models.CharField(
                        choices=[
                            ("appreciate", "What people appreciate about me"),
                            ("important", "What is important to me"),
                            ("support", "How to support me"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.CharField(help_text="The parent's wording for the profile.", max_length=200)),
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="profile_line", to="memories.memory"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["child", "category"], name="memory_child_category"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["child", "created_at"], name="memory_child_newest"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("is_active", True)), fields=["child", "stale_at"], name="memory_child_stale"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("is_active", True)), fields=["category", "stale_at"], name="memory_staleness"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("deleted_at__isnull", False)), fields=["deleted_at"], name="memory_to_purge"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("asked_at__isnull", False)), fields=["asked_at"], name="memory_asked_about"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["created_at", "id", "category", "is_active"], name="memory_newest"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                django.db.models.expressions.CombinedExpression(
                    models.Case(models.When(pinned=True, then=0), default=8),
                    "+",
                    models.Case(
                        models.When(category="diagnosis", then=0),
                        models.When(category="provision", then=1),
                        models.When(category="ehcp", then=2),
                        models.When(category="school", then=3),
                        models.When(category="professional", then=4),
                        models.When(category="behaviour", then=5),
                        models.When(category="preference", then=6),
                        models.When(category="history", then=7),
                    ),
                ),
                models.F("stale_at"),
                models.F("id"),
                models.F("stale_reason"),
                condition=models.Q(("is_active", True), ("stale_at__isnull", False)),
                name="memory_review_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(fields=("child", "fact_hash"), name="memory_once_per_child"),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "category__in",
                        [
                            "diagnosis",
                            "school",
                            "professional",
                            "preference",
                            "history",
                            "behaviour",
                            "ehcp",
                            "provision",
                        ],
                    )
                ),
                name="memory_category_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("confidence__range", (0, 1))), name="memory_confidence_0_to_1"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_active", False), ("deleted_at", None), _connector="OR"),
                name="memory_deleted_is_inactive",
            ),
        ),
        migrations.AddIndex(
            model_name="memorycandidate",
            index=models.Index(fields=["created_at", "id", "decision", "reason", "category"], name="candidate_newest"),
        ),
        migrations.AddIndex(
            model_name="memorycandidate",
            index=models.Index(
                condition=models.Q(("decision", "waiting")), fields=["created_at"], name="candidate_waiting"
            ),
        ),
        migrations.AddConstraint(
            model_name="memorycandidate",
            constraint=models.CheckConstraint(
                condition=models.Q(("decision", "waiting"), models.Q(("fact", ""), ("quote", "")), _connector="OR"),
                name="candidate_text_only_while_waiting",
            ),
        ),
    ]
