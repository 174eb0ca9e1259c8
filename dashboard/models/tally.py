"""Running totals, so that the dashboard never counts a large table.

Triggers (see the migration `tally_triggers`) add a row of plus or minus so many in the transaction that makes each
change, so a total is exact at once, whoever wrote. They only ever insert: updating a shared counter would make
unrelated families wait for each other, and could deadlock. `fold` adds the small rows together every minute.
"""

from django.db import connection, models

FOLD = """
WITH folded AS (
    DELETE FROM dashboard_tally WHERE (measure, key, day) IN (
        SELECT measure, key, day FROM dashboard_tally GROUP BY 1, 2, 3 HAVING count(*) > 1
    ) RETURNING measure, key, day, amount
)
INSERT INTO dashboard_tally (measure, key, day, amount)
SELECT measure, key, day, sum(amount) FROM folded GROUP BY 1, 2, 3 HAVING sum(amount) <> 0
"""


class Tally(models.Model):
    class Measure(models.TextChoices):
        ACTIVE = "active", "Active memories, by category and the day they go stale"
        LEARNED = "learned", "Memories that are not deleted, by the day they were learned"
        REJECTED = "rejected", "Rejected candidates, by reason and day"
        TOKENS = "tokens", "Tokens used by extraction, by day"
        ERRORS = "errors", "Failed tries at a window, by exception and day"

    measure = models.CharField(max_length=8, choices=Measure)
    key = models.CharField(max_length=100, blank=True)
    day = models.DateField(help_text="In UTC. The last possible date stands for never.")
    amount = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        indexes = (models.Index(name="tally_by_day", fields=("measure", "day")),)

    def __str__(self) -> str:
        return f"Tally {self.pk}"

    @staticmethod
    def fold() -> None:
        with connection.cursor() as cursor:
            cursor.execute(FOLD)
