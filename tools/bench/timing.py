"""Fills the running site and times it over HTTP. `tools.bench` runs this inside that site's Django."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import quote

import psutil
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone

from children.models import ApiKey, Child, Family, User
from dashboard.tasks import fold_tallies, send_reminders
from memories import erasure, store, tasks
from tools.bench import visits
from tools.bench.caller import Caller, RefusedError
from tools.bench.fill import PER_CHILD, fill
from tools.bench.visits import Visit
from tools.meaning.texts import read_questions

ROUNDS = 5
LARGE = 5000
LOAD_SECONDS, CONNECTIONS, STEADY_RATE = 5, 8, 400
DOCUMENT = {"title": "Clinic letter", "text": "She has a diagnosis of dyslexia. She sleeps well."}


def report(memories: int) -> None:
    fill(memories)
    ours = Child.objects.filter(restricted=False).exclude(family__user=None).order_by("pk")
    typical, other, large, *merged = ours[: 2 + LARGE // PER_CHILD]
    merge_children(merged, into=large)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
        cursor.execute("CHECKPOINT")  # or the fill would still be being written out
    figures = {"Context over HTTP, for a new child and question each time": context_under_load()}
    ids = {child: ids_of(child) for child in (typical, large)}
    for child, size in ((typical, PER_CHILD), (large, LARGE)):
        with closing(signed_in(child.family.user)) as parent:
            times = time_all(visits.for_a_parent(), parent, ids[child]) | time_all(visits.WRITES, parent, ids[child])
            figures[f"A child with {size:,} memories, ms"] = times
    with closing(signed_in(User.objects.create_superuser("staff@example.com"))) as staff:
        figures["Staff, ms"] = time_all(visits.for_staff(), staff, ids[typical])
    figures["Jobs, while another family chats"] = dict(time_jobs(large, beside=other))
    print(json.dumps(figures))


def merge_children(children: Sequence[Child], *, into: Child) -> None:
    """Give one child the others' rows. Each fact gets a number, as a child holds a wording only once."""
    values: dict[str, Any] = {"into": into.pk, "children": [child.pk for child in children]}
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE child_memories SET child_id = %(into)s, fact = fact || ' (' || origin_id || ')',"
            " fact_hash = encode(sha256(convert_to(lower(fact) || ' (' || origin_id || ')', 'UTF8')), 'hex')"
            " WHERE child_id = ANY(%(children)s)",
            values,
        )
        for table in ("children_conversation", "children_message", "memories_memorycandidate"):
            cursor.execute(f"UPDATE {table} SET child_id = %(into)s WHERE child_id = ANY(%(children)s)", values)


def ids_of(child: Child) -> dict[str, Any]:
    with closing(signed_in(child.family.user)) as parent:
        document = json.load(parent.send("POST", f"/api/children/{child.pk}/documents", DOCUMENT))
    return {
        "child_id": child.pk,
        "conversation_id": child.conversations.earliest("pk").pk,
        "memory_id": child.memories.active().filter(category="preference").latest("confirmed_at").pk,
        "document_id": document["id"],
        "candidate_id": child.candidates.earliest("pk").pk,
    }


def time_all(wanted: Sequence[Visit], caller: Caller, ids: dict[str, Any]) -> dict[str, float]:
    """The median of each visit, after a round to warm up. Routes that cannot be read are left out; errors are not."""
    times: dict[str, list[float]] = {}
    for number in range(ROUNDS + 1):

        def filled(text: str, number: int = number) -> str:
            return visits.PARAMETER.sub(lambda name: str((ids | {"n": number})[name[1]]), text)

        for visit in wanted:
            try:
                took = caller.time(visit.method, filled(visit.path), json.loads(filled(json.dumps(visit.body))))
                times.setdefault(str(visit), []).append(took)
            except RefusedError as refusal:
                if visit.method != "GET" or refusal.status not in (302, 405):
                    raise
    return {label: median(taken[1:]) for label, taken in times.items()}


def context_under_load() -> dict[str, float]:
    """The callers share the machine's cores with the site."""
    key, secret = ApiKey.issue("benchmark")
    Family.objects.filter(user=None).update(api_key=key)
    children = list(key.children.filter(restricted=False).values_list("pk", flat=True))
    questions = [quote(asked.question) for asked in read_questions(Path(__file__).parent / "peer" / "questions.tsv")]

    def ask(seconds: float, rate: float = 0) -> list[float]:
        """Flat out, or at random moments at this rate. A request that is sent late is timed from when it was due."""
        due, times = time.monotonic(), []
        end = due + seconds
        with closing(Caller(settings.PUBLIC_URL, {"Authorization": f"Bearer {secret}"})) as caller:
            while (due := due + random.expovariate(rate) if rate else time.monotonic()) < end:
                path = f"/api/children/{random.choice(children)}/context?q={random.choice(questions)}"
                if rate:
                    time.sleep(max(0, due - time.monotonic()))
                caller.send("GET", path).read()
                times.append((time.monotonic() - due) * 1000)
        return times

    figures = {}
    loads = [(f"{count} at a time", count, 0.0) for count in (CONNECTIONS, 2, 1)]
    loads.append((f"{STEADY_RATE} a second on {CONNECTIONS} connections", CONNECTIONS, STEADY_RATE / CONNECTIONS))
    for label, count, rate in loads:
        with ThreadPoolExecutor(count) as threads:
            list(threads.map(ask, [1] * count))  # to warm up
            started = time.monotonic()
            times = [took for some in threads.map(ask, [LOAD_SECONDS] * count, [rate] * count) for took in some]
        figures[f"{label}: requests a second"] = len(times) / (time.monotonic() - started)
        figures[f"{label}: 95th percentile, ms"] = quantiles(times, n=20)[-1]
    return figures


def time_jobs(large: Child, *, beside: Child) -> Iterator[tuple[str, float]]:
    now = timezone.now()
    jobs: dict[str, Callable[[], object]] = {
        "sweep": tasks.sweep,
        "fold the totals": fold_tallies,
        "send reminders": send_reminders,
        "a night's purge": tasks.purge,
        "a month's purge": lambda: store.purge(now=now + timedelta(days=30)),
        f"forget all {LARGE:,}": lambda: store.forget_all(large, by=User.objects.get(family__children=large), now=now),
        f"erase the child with {LARGE:,}": lambda: erasure.erase(erasure.Scope.CHILD, large.pk, by=None, now=now),
    }
    path = f"/api/conversations/{beside.conversations.get().pk}/messages"
    process = psutil.Process()
    said = {"messages": [{"role": "assistant", "content": "How was today?"}]}
    with closing(signed_in(beside.family.user)) as parent, ThreadPoolExecutor(1) as background:
        for name, job in jobs.items():
            chats: list[float] = []
            sizes = [process.memory_info().rss]
            running = background.submit(_seconds_for, job)
            while not chats or not running.done():
                chats.append(parent.time("POST", path, said))
                sizes.append(process.memory_info().rss)
                time.sleep(0.1)
            yield f"{name}: seconds", running.result()
            if "purge" in name or "erase" in name:
                yield f"{name}: slowest message meanwhile, ms", max(chats)
                yield f"{name}: growth in memory, MB", (max(sizes) - sizes[0]) / 1e6


def signed_in(user: Any) -> Caller:
    client, token = Client(), "x" * 32
    client.force_login(user)
    cookies = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}; {settings.CSRF_COOKIE_NAME}={token}"
    return Caller(settings.PUBLIC_URL, {"Cookie": cookies, "X-CSRFToken": token})


def _seconds_for(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
