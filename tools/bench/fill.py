"""Fill an empty scratch database with invented families, in SQL, because the pipeline would take days.

Each child has 50 memories from the last two years: about 85% active (a third of those stale), 10% superseded and 5%
deleted. Each memory has its parent's message, an event and a candidate; one in five also has a rejected candidate and
a hosted model's run. Half of the families have an account, and half belong to one API key. One child in 500 is
restricted. It needs a superuser's connection, as it skips the checks of foreign keys.
"""

from typing import Any

from django.db import connection, transaction

from children.models import ApiKey
from dashboard.models import Tally
from memories import meaning, policy
from memories.vocabulary import Category

PER_CHILD = 50
WORDINGS = {
    Category.DIAGNOSIS: ("Has {}", "autism, ADHD, dyslexia, dyspraxia, epilepsy, a language disorder, hypermobility"),
    Category.SCHOOL: ("Attends {}", "Oakfield Primary, Brookside School, Elm Academy, a resource base, forest school"),
    Category.PROFESSIONAL: (
        "Sees {}",
        "Mrs Okoro the SENCO, Dr Patel, Mr Lane the OT, Ms Byrne for speech, a school nurse, Dr Amis the psychologist, "
        "a family support worker, a dietitian, Miss Cole the class teacher",
    ),
    Category.PREFERENCE: (
        "Loves {}",
        "trains, swimming, the trampoline, drawing, dinosaurs, plain pasta, deep pressure, maps, horses, baking, "
        "singing, puzzles, the library, space, cycling, soft clothes",
    ),
    Category.HISTORY: ("Had {}", "grommets fitted, a house move, an exclusion, a hearing test, a term out of school"),
    Category.BEHAVIOUR: (
        "Struggles with {}",
        "transitions, loud noises, bedtime, queues, handwriting, the dinner hall, losing games, haircuts, homework, "
        "supply teachers, getting dressed, car journeys",
    ),
    Category.EHCP: ("Plan names {}", "15 hours of support, a special school, speech therapy, transport, a key worker"),
    Category.PROVISION: (
        "Has {} in place",
        "weekly OT, ear defenders, a visual timetable, melatonin, movement breaks, a laptop, a wobble cushion, "
        "a quiet room, a reading programme, a chew necklace, a taxi",
    ),
}
LARGE_TABLES = ("children_message", "child_memories", "memories_memoryevent", "memories_memorycandidate")

# Ids are hashes of a row's number: as scattered as real ones, and known to later statements without a join.
STATEMENTS = """
INSERT INTO children_user (id, created_at, password, email, is_superuser, is_staff, is_active)
SELECT md5('user' || n)::uuid, now(), '!', 'parent' || n || '@example.com', false, false, true
FROM generate_series(0, %(last_child)s, 2) n;

INSERT INTO children_family (id, created_at, user_id, api_key_id, label)
SELECT md5('family' || n)::uuid, now(), CASE WHEN mod(n, 2) = 0 THEN md5('user' || n)::uuid END,
    CASE WHEN mod(n, 2) = 1 THEN %(key)s::uuid END, ''
FROM generate_series(0, %(last_child)s) n;

INSERT INTO children_child (id, created_at, family_id, name, pronouns, external_id, consent, told_of, restricted)
SELECT md5('child' || n)::uuid, now() - random() * interval '730 days', md5('family' || n)::uuid,
    (ARRAY['Alfie', 'Mia', 'Zara', 'Tom', 'Priya', 'Noah', 'Isla'])[1 + mod(n, 7)] || ' ' || n, 'they',
    CASE WHEN mod(n, 2) = 1 THEN 'crm-' || n ELSE '' END, true, '', mod(n, 500) = 499
FROM generate_series(0, %(last_child)s) n;

INSERT INTO children_conversation (id, created_at, child_id, standing)
SELECT md5('conversation' || n)::uuid, now(), md5('child' || n)::uuid, false FROM generate_series(0, %(last_child)s) n;

CREATE TEMPORARY TABLE said ON COMMIT DROP AS
SELECT n + 1 AS message, md5('memory' || n)::uuid AS memory, n / %(per_child)s AS child,
    md5('child' || n / %(per_child)s)::uuid AS child_id, 1 + mod(n * 37, %(wordings)s) AS wording,
    now() - interval '730 days' * (1 - n::float / %(memories)s) * (0.5 + random() / 2) AS at,
    random() AS fate, random() < 0.06 AS pending
FROM generate_series(0, %(memories)s - 1) n;

CREATE TEMPORARY TABLE wordings ON COMMIT DROP AS
SELECT * FROM unnest(%(categories)s::text[], %(facts)s::text[], %(hashes)s::text[], %(embeddings)s::bytea[],
    %(fresh_for)s::interval[]) WITH ORDINALITY AS given (category, fact, hash, embedding, fresh_for, wording);

INSERT INTO children_message (id, child_id, conversation_id, role, content, heading, external_id, sent_at,
    received_at, reading, attempts)
SELECT message, child_id, md5('conversation' || child)::uuid, 'user', 'I meant to say: ' || fact || '. Any ideas?',
    '', '', at, at, 'read', 1
FROM said JOIN wordings USING (wording);

SELECT setval(pg_get_serial_sequence('children_message', 'id'), %(memories)s);

INSERT INTO child_memories (id, created_at, child_id, category, fact, fact_hash, status, confidence, embedding, quote,
    quote_start, origin_id, is_active, superseded_at, deleted_at, updated_at, confirmed_at, stale_at, stale_reason,
    kept_until, pinned, tags, source, extracted_type, extracted_key, content_type)
SELECT memory, at, child_id, category, fact, hash, CASE WHEN pending THEN 'pending' ELSE 'current' END, 0.9, embedding,
    fact, 16, message, fate < 0.85, CASE WHEN fate >= 0.85 AND fate < 0.95 THEN at + (now() - at) / 2 END,
    CASE WHEN fate >= 0.95 THEN greatest(at, now() - random() * interval '91 days') END, at, at,
    at + CASE WHEN pending THEN %(pending_for)s ELSE fresh_for END,
    CASE WHEN pending THEN 'still_pending' WHEN fresh_for IS NOT NULL THEN 'age' ELSE '' END,
    CASE WHEN fate < 0.01 THEN now() + interval '30 days' END, fact LIKE '%%melatonin%%' OR fact LIKE '%%epilepsy%%',
    '{}', '', 'fact', '', 'conversation'
FROM said JOIN wordings USING (wording);

INSERT INTO memories_memoryevent (memory_id, kind, recorded_at, happened_at, origin_id)
SELECT memory, 'learned', at, at, message FROM said;

INSERT INTO memories_memorycandidate (id, created_at, child_id, origin_id, category, decision, reason, memory_id, fact,
    quote, memory_category, status, extracted_type)
SELECT gen_random_uuid(), at, child_id, message, 'FACT', 'promoted', '', memory, '', '', category, 'current', 'fact'
FROM said JOIN wordings USING (wording)
UNION ALL
SELECT gen_random_uuid(), at, child_id, message, 'STATUS', 'rejected',
    (ARRAY['low_confidence', 'low_confidence', 'someone_else', 'not_a_statement'])[1 + mod(message, 4)], NULL, '', '',
    '', '', ''
FROM said WHERE mod(message, 5) = 0;

INSERT INTO memories_extractionrun (at, tokens, error) SELECT at, 1200, '' FROM said WHERE mod(message, 5) = 0
"""


def fill(memories: int) -> None:
    pool = [(kind, form.format(thing)) for kind, (form, things) in WORDINGS.items() for thing in things.split(", ")]
    with transaction.atomic(), connection.cursor() as cursor:
        values: dict[str, Any] = {
            "memories": memories,
            "per_child": PER_CHILD,
            "last_child": (memories - 1) // PER_CHILD,
            "key": ApiKey.issue("Invented families")[0].pk,
            "wordings": len(pool),
            "categories": [category.value for category, _ in pool],
            "facts": [fact for _, fact in pool],
            "hashes": [policy.fact_hash(fact) for _, fact in pool],
            "embeddings": [meaning.packed(fact) for _, fact in pool],
            "fresh_for": [policy.FRESH_FOR[category] for category, _ in pool],
            "pending_for": policy.PENDING_FOR,
        }
        # Building an index once is several times quicker than keeping it up row by row.
        cursor.execute(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index"
            " WHERE indrelid::regclass::text = ANY(%s) AND NOT indisunique",
            [list(LARGE_TABLES)],
        )
        indexes = dict(cursor.fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}")
        for table in LARGE_TABLES:
            cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER ALL, ENABLE TRIGGER USER")
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL maintenance_work_mem = '256MB'; SELECT setseed(0)")
        cursor.execute(STATEMENTS, values)
        for statement in [*indexes.values(), *(f"ALTER TABLE {table} ENABLE TRIGGER ALL" for table in LARGE_TABLES)]:
            cursor.execute(statement)
    Tally.fold()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
