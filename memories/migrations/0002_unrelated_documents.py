from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="memorycandidate",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("unsure", "Unsure"),
                    ("sibling", "Sibling"),
                    ("other_child", "Other child"),
                    ("unrelated", "Unrelated"),
                    ("before_purge", "Before purge"),
                    ("undated", "Undated"),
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
    ]
