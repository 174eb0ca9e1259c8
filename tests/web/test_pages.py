"""What holds for every one of the parent's pages. The routes are discovered, so a new page is covered at once."""

import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from children.models import Reading, User
from children.models.threads import MAX_MESSAGE_LENGTH
from memories import store
from memories.insights import Kind
from memories.models import Decision, Memory, MemoryEvent
from memories.models.memory import MAX_FACT_LENGTH
from memories.pages import chat, markdown, urls, words
from memories.store import reviewing
from memories.vocabulary import Category, Doubt, StaleReason
from tests.helpers import add_child, days_ago, on, write

MARKUP = '<img src=x onerror="alert(1)">'
DOWNLOADS = {"whole_chronology", "copy", "json_copy"}


class Scene:
    """A child with rows of every kind. They are made in bulk, as 2,000 would be slow to learn."""

    def __init__(self, parent, marker=""):
        self.marker = marker
        self.child = add_child(parent, f"Mia{marker}")
        add_child(parent, f"Sam{marker}")
        self.conversation = self.child.conversations.create()
        self.document = self.child.documents.create(title=f"Plan{marker}", dated=on("2026-01-05").date())
        self.made = 0

    def grow(self, count, *, wordy=False):
        """`wordy` makes every message, fact and quote as long as it may be."""
        text = f"We talked it through at the review, and she’s much happier with the quiet room now. {self.marker}"
        fact = "Loves the quiet room at lunchtime, most of all in week {}" + self.marker
        if wordy:
            text, fact = (text * 300)[:MAX_MESSAGE_LENGTH], f"{fact} {text * 20}"
        threads = [{"conversation": self.conversation}, {"document": self.document}]
        numbers = range(self.made, self.made + count)
        model = self.child.messages.model
        messages = model.objects.bulk_create(
            model(child=self.child, content=text, heading=self.marker, reading=Reading.READ, **threads[n % 2])
            for n in numbers
        )
        memories = Memory.objects.bulk_create(
            Memory(
                child=self.child,
                fact=fact.format(n)[:MAX_FACT_LENGTH],
                fact_hash=str(n),
                category=[Category.PREFERENCE, Category.BEHAVIOUR, Category.HISTORY][n % 3],
                quote=text[:1000],
                origin=message,
                stale_at=days_ago(1),
                stale_reason=StaleReason.AGE,
                is_active=n % 5 != 4,
                deleted_at=days_ago(1) if n % 5 == 4 else None,
            )
            for n, message in zip(numbers, messages, strict=True)
        )
        now = timezone.now()
        MemoryEvent.objects.bulk_create(
            MemoryEvent(memory=memory, kind="learned", recorded_at=now, happened_at=now, origin=memory.origin)
            for memory in memories
        )
        for message in messages[:30]:
            self.child.candidates.create(
                origin=message, decision=Decision.WAITING, reason=Doubt.UNSURE, fact=text[:200], quote=text[:1000]
            )
        # Until it has looked, PostgreSQL plans for empty tables.
        connection.cursor().execute(f"ANALYZE {Memory._meta.db_table}, {model._meta.db_table}, memories_memoryevent")
        self.made += count
        self.memory = memories[0]
        return self

    def addresses(self):
        ids = {"conversation_id": self.conversation.pk, "document_id": self.document.pk, "memory_id": self.memory.pk}
        return {
            route.name: reverse(
                f"pages:{route.name}",
                kwargs={"child_id": self.child.pk} | {name: ids[name] for name in route.pattern.converters},
            )
            for route in urls.about_a_child
        }


def assets_of(html):
    """The static files that a page loads, and the modules that they import."""
    found = {Path(finders.find(name)) for name in re.findall(r'"/static/([^"#]+)', html)}
    imported = {file.with_name(name) for file in found for name in re.findall(r'from "\./(.+)"', file.read_text())}
    return found | imported


def visit_everything(api, scene):
    """For each of the parent's pages and downloads, the number of queries, and the bytes that a first visit loads."""
    others = [route for route in urls.urlpatterns if getattr(route, "name", None) not in (None, "formatted")]
    figures = {}
    for name, address in (scene.addresses() | {route.name: f"/{route.pattern}" for route in others}).items():
        with CaptureQueriesContext(connection) as queries:
            response = api.get(address, follow=True)
        assert response.status_code == 200, address
        assert response.get("Content-Disposition", "").startswith("attachment") == (name in DOWNLOADS), address
        figures[name] = len(queries), len(response.content) + sum(f.stat().st_size for f in assets_of(response.text))
    return figures


def too_large(figures):
    return {name: size for name, (_, size) in figures.items() if size >= 100_000 and name not in DOWNLOADS}


def test_pages_stay_small_and_make_no_more_queries_with_2000_memories(api, parent):
    scene = Scene(parent).grow(5)
    few = {name: queries for name, (queries, _) in visit_everything(api, scene).items()}
    many = visit_everything(api, scene.grow(1995))
    assert {name: queries for name, (queries, _) in many.items()} == few
    assert max(few[name] for name in scene.addresses()) <= 14
    assert not too_large(many)


def test_pages_stay_small_with_the_longest_messages_and_facts(api, parent):
    assert not too_large(visit_everything(api, Scene(parent).grow(160, wordy=True)))


@pytest.mark.parametrize(("role", "character"), [("user", "🙂"), ("assistant", "🙂"), ("user", "'")])
def test_a_message_too_heavy_for_a_page_is_cut_short_and_links_to_its_whole_text(api, parent, role, character):
    scene = Scene(parent).grow(60)
    content = MARKUP.ljust(MAX_MESSAGE_LENGTH, character)
    message = scene.conversation.messages.create(child=scene.child, role=role, content=content, reading=Reading.READ)
    scene.child.memories.update(origin=message)
    scene.child.candidates.update(origin=message)
    address = scene.addresses()["conversation"]
    page = api.get(address)
    assert len(page.content) + sum(file.stat().st_size for file in assets_of(page.text)) < 100_000

    [link] = re.findall(r'href="(\S+)">Read all', page.text)
    whole = api.get(address + link.replace("&amp;", "&"))
    assert (whole.text, whole["Content-Type"]) == (content, "text/plain; charset=utf-8")


def test_the_whole_text_is_only_of_that_conversations_messages(api, parent):
    scene = Scene(parent).grow(2)
    for wanted in (scene.document.messages.get().pk, "x", "9" * 30):
        assert api.get(scene.addresses()["conversation"], {"message": wanted, "whole": ""}).status_code == 404


def test_a_message_that_taught_hundreds_of_facts_lists_a_few_and_points_to_the_rest(api, parent):
    scene = Scene(parent).grow(300)
    scene.child.memories.update(origin=scene.conversation.messages.latest("id"))
    html = api.get(scene.addresses()["conversation"]).text
    assert html.count("Remembered: ") == chat.MOST_LISTED
    assert "240 facts in all" in html


def test_the_parts_of_a_chronology_hold_every_step_once_as_the_download_does(api, parent):
    addresses = Scene(parent).grow(400).addresses()

    def weeks_in(address):
        return [int(week) for week in re.findall(r"in week (\d+)", api.get(address).text)]

    parts = int(re.search(r"part 1 of (\d+)", api.get(addresses["chronology"]).text)[1])
    in_parts = [week for part in range(parts) for week in weeks_in(f"{addresses['chronology']}?page={part + 1}")]
    assert in_parts == weeks_in(addresses["whole_chronology"]) == [n for n in range(400) if n % 5 != 4]
    assert weeks_in(f"{addresses['whole_chronology']}?brief") == [n for n in in_parts if n % 3 == 2]


def test_markup_in_a_name_a_message_or_a_fact_stays_text_on_every_page(api, parent):
    scene = Scene(parent, marker=MARKUP).grow(5)
    for address in [*scene.addresses().values(), "/account", "/account/copy"]:
        html = api.get(address).text
        assert "&lt;img src=x" in html, address
        assert "<img src=x" not in html, address
        assert "Mia" not in re.search("<title>(.*)</title>", html)[1], address


def test_another_family_finds_no_page(client, parent):
    scene = Scene(parent).grow(5)
    stranger = User.objects.create_user("stranger@example.com")
    own_child = add_child(stranger)
    client.force_login(stranger)
    for address in scene.addresses().values():
        assert client.get(address).status_code == 404, address
        assert client.post(address, {"word": "ERASE"}).status_code == 404, address
    for name in ("conversation", "memory", "document", "document_text"):
        assert client.get(scene.addresses()[name].replace(str(scene.child.pk), str(own_child.pk))).status_code == 404


def test_a_mangled_address_still_gives_a_page(api, parent):
    for address in Scene(parent).grow(5).addresses().values():
        assert api.get(f"{address}?page=-9&message={'9' * 30}&q=%00&category=x").status_code == 200, address


def test_a_source_link_opens_the_page_that_holds_the_message(api, parent):
    scene = Scene(parent).grow(20, wordy=True)
    links = re.findall(r'href="([^"]+)#(m\d+)"', api.get(scene.addresses()["chronology"]).text)
    for address, anchor in links:
        assert f'id="{anchor}"' in api.get(address).text
    assert len(links) == 16


def test_what_a_reviewer_asked_comes_first_with_the_reason_in_plain_words(api, parent, child):
    write(child, "Has weekly speech therapy", "provision", at=days_ago(400))
    asked = write(child, "Loves trains", "preference", at=days_ago(370))
    reviewing.ask_parent(asked, by=parent, now=timezone.now(), unchanged_since=asked.updated_at)
    html = api.get(reverse("pages:check", args=[child.pk])).text
    assert html.index("Loves trains") < html.index("Has weekly speech therapy")
    assert "It has been a while" in html


@pytest.mark.parametrize(
    ("fact", "shown"),
    [
        ("Was adopted in 2021", "2021"),
        ("Had surgery in March 2022", "March 2022"),
        ("Was excluded on 4 May 2023", "4 May 2023"),
        ("Was born early", "Noted 1 June 2024"),
    ],
)
def test_the_timeline_is_no_more_exact_than_the_parent_was(api, child, fact, shown):
    write(child, fact, "history", at=on("2024-06-01"))
    assert f'<p class="when">{shown}</p>' in api.get(reverse("pages:timeline", args=[child.pk])).text


def test_an_insight_cites_its_facts_and_goes_with_them(api, parent, child):
    write(child, "EHCP specifies 20 hours of 1:1 support a week", "ehcp")
    given = write(child, "Gets 5 hours of 1:1 support a week", "provision")
    address = reverse("pages:insights", args=[child.pk])
    assert "Less than the plan says" in api.get(address).text
    assert "Based on 2 facts" in api.get(address).text
    store.forget(given, by=parent, now=timezone.now())
    assert "5 hours" not in api.get(address).text


def test_every_term_has_plain_words():
    tables = {Category: words.CATEGORIES, StaleReason: words.STALE_REASONS, Doubt: words.DOUBTS, Kind: words.INSIGHTS}
    assert {terms: set(table) for terms, table in tables.items()} == {terms: set(terms) for terms in tables}


@pytest.mark.parametrize(
    "reply",
    [
        "<script>alert(1)</script>",
        MARKUP,
        "![a](https://example.com/a.png)",
        "[a](javascript:alert(1))",
        "|a|\n|-:|\n|b|",
    ],
)
def test_a_reply_can_neither_run_nor_fetch_anything(api, reply):
    html = api.post(reverse("pages:formatted"), {"reply": reply}, format="multipart").text
    assert html == markdown.as_html(reply)
    assert not re.search(r'<script|<img|href="javascript|style=', html)


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "429", "500"])
def test_error_pages_need_neither_a_request_nor_the_database(name):
    assert "Back to the start" in render_to_string(f"{name}.html")
