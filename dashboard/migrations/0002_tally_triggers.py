"""The triggers that keep `Tally` exact, and the one that keeps the audit log read-only."""

from django.db import migrations


def day(column):
    return f"({column} AT TIME ZONE 'UTC')::date"


# What one row of each table adds to the totals: measure, key, day, amount.
TALLIES = {
    "child_memories": f"""
        ('active', category, coalesce({day("stale_at")}, '9999-12-31'), is_active::int),
        ('learned', '', {day("created_at")}, (deleted_at IS NULL)::int)""",
    "memories_memorycandidate": f"""
        ('rejected', reason, {day("created_at")}, (decision = 'rejected')::int)""",
    "memories_extractionrun": f"""
        ('tokens', '', {day("at")}, tokens),
        ('errors', error, {day("at")}, (error <> '')::int)""",
}
CHANGES = {
    "insert": ("NEW TABLE AS added", "SELECT *, 1 AS sign FROM added"),
    "delete": ("OLD TABLE AS removed", "SELECT *, -1 AS sign FROM removed"),
    "update": (
        "NEW TABLE AS added OLD TABLE AS removed",
        "SELECT *, 1 AS sign FROM added UNION ALL SELECT *, -1 FROM removed",
    ),
}


def add_to_tally(table, rows):
    return f"""
        INSERT INTO dashboard_tally (measure, key, day, amount)
        SELECT measure, key, day, sum(sign * amount)
        FROM ({rows}) AS changed, LATERAL (VALUES {TALLIES[table]}) AS tally (measure, key, day, amount)
        GROUP BY 1, 2, 3 HAVING sum(sign * amount) <> 0"""


def keep_tally(table):
    forwards, backwards = [], ["DELETE FROM dashboard_tally"]
    for change, (names, rows) in CHANGES.items():
        name = f"tally_{table}_{change}"
        forwards += [
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {add_to_tally(table, rows)}; RETURN NULL; END $$",
            f"CREATE TRIGGER {name} AFTER {change} ON {table} REFERENCING {names} EXECUTE FUNCTION {name}()",
        ]
        backwards.append(f"DROP FUNCTION {name} CASCADE")
    return migrations.RunSQL([*forwards, add_to_tally(table, f"SELECT *, 1 AS sign FROM {table}")], backwards)


class Migration(migrations.Migration):
    dependencies = [("dashboard", "0001_initial"), ("memories", "0001_initial")]

    operations = [
        *map(keep_tally, TALLIES),
        migrations.RunSQL(
            [
                "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'The audit log is read-only.'; END $$",
                "CREATE TRIGGER audit_is_read_only BEFORE UPDATE OR DELETE ON dashboard_auditentry EXECUTE FUNCTION refuse_audit_change()",
            ],
            ["DROP FUNCTION refuse_audit_change CASCADE"],
        ),
    ]
