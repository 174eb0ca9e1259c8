from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("children", "0002_journal")]

    operations = [
        migrations.AddField(
            model_name="document",
            name="is_about_child",
            field=models.BooleanField(default=True, help_text="If it seems not to be, its facts wait for the parent."),
        ),
        migrations.AlterField(
            model_name="document",
            name="other_name",
            field=models.CharField(blank=True, help_text="Its subject's name, if not the child's.", max_length=100),
        ),
        migrations.RunSQL(
            "UPDATE children_document SET is_about_child = false WHERE other_name <> ''", migrations.RunSQL.noop
        ),
    ]
