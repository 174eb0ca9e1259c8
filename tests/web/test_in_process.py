"""Browser tests that need to reach into the site as it runs: to name a model, or to set a scene in bulk."""

import re
import threading
from importlib import import_module

import pytest
from django.db import connection
from playwright.sync_api import expect

from memories import profile
from memories.models import ProfileLine
from memories.pages.profile import CHARACTERS_IN_LARGE_TYPE
from tests.helpers import add_child, write
from tests.web.parent import Parent, ParentAtKeyboard


@pytest.fixture
def visit(open_page, live_server, client, parent):
    def visit(path, width="phone", hands=Parent, **options):
        page = open_page(width, **options)
        client.force_login(parent)
        page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
        page.goto(live_server.url + path)
        return hands(page, live_server.url), page

    yield visit
    connection.close()  # Under Playwright's event loop Django opens one of its own, which nothing else would close.


@pytest.mark.parametrize("way", [("phone", Parent), ("desktop", ParentAtKeyboard)], ids=["pointer", "keyboard"])
def test_a_new_outside_model_is_agreed_to_first_and_replies_stream_as_safe_markdown(child, model, visit, settings, way):
    import_module("memories.llm")  # Slow, the first time.
    settings.MODEL_TIMEOUT = 30
    me, page = visit(f"/children/{child.pk}/chat", *way, color_scheme="dark")
    me.say("Where do I start?")
    expect(page.locator(".assistant")).to_contain_text("Nothing has been sent")
    assert not model.requests
    me.follow("Read what has changed")
    expect(page.get_by_text("is sent to an outside AI service, 127.0.0.1")).to_be_visible()
    me.agree()
    me.can_use_it()
    me.submit("Agree and carry on")
    me.is_told("Remembering is on")

    seen = threading.Event()

    def pieces():
        yield {"content": "Start with the **SENCO**:\n\n- <script>alert(1)</script>"}
        seen.wait(30)
        yield {"content": "\n- ![chart](/static/logo.svg)"}

    model.will(lambda exchange: exchange.stream(pieces()))
    me.go_to("Chat")
    me.say("Where do I start?")
    expect(page.locator("#sending .assistant strong")).to_have_text("SENCO")
    expect(page.locator("#sending .assistant li")).to_have_text("<script>alert(1)</script>")
    me.can_use_it()
    seen.set()
    expect(page.locator("#log .assistant li")).to_have_text(["<script>alert(1)</script>", "!chart"])
    expect(page.locator(".assistant img")).to_have_count(0)
    expect(page.locator(".turn")).to_have_count(2)
    me.can_use_it()

    model.will_fail(400)
    me.say("And then?")
    expect(page.locator("#log .user").last).to_contain_text("And then?")
    expect(page.locator(".assistant").last).to_contain_text("Your message is saved")

    model.will_send(b'data: {"choices": [{"index": 0, "delta": {"content": "Ask for a **review**"}}]}\n\n', then="drop")
    me.say("Try again")
    expect(page.locator("#log .user").last).to_contain_text("Try again")
    expect(page.locator(".assistant").last).to_contain_text(re.compile("Ask for a .*review.*cut short", re.S))


# As many lines as can run just over one row, in each size of type.
@pytest.mark.parametrize(
    ("lengths", "limit"),
    [([92] * 16 + [14] * 2, profile.MAX_CHARACTERS), ([78] * 7 + [5] * 10 + [4], CHARACTERS_IN_LARGE_TYPE)],
)
def test_the_fullest_profile_prints_on_one_a4_page(parent, visit, lengths, limit):
    child = add_child(parent, "Maximiliana-Wilhelmi")
    assert (len(lengths), sum(lengths)) == (profile.MAX_LINES, limit)
    for n, length in enumerate(lengths):
        text = ("Mornings go much more smoothly when someone welcomes me " * 2)[:length]
        section = profile.Section.values[n % 3]
        ProfileLine.objects.create(memory=write(child, f"Loves number {n}"), section=section, text=text)
    _, page = visit(f"/children/{child.pk}/profile")
    expect(page.locator(".sheet li")).to_have_count(profile.MAX_LINES)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))) == 1


def test_leaving_a_half_written_message_asks_first(child, visit):
    me, page = visit(f"/children/{child.pk}/chat")
    me.type("Your message", "It all started when")
    with page.expect_event("dialog"):
        page.once("dialog", lambda question: question.dismiss())
        page.get_by_role("link", name="Memories").click(no_wait_after=True)
    expect(page.get_by_label("Your message")).to_have_value("It all started when")


def test_with_no_model_a_long_list_of_memories_is_folded_away(child, visit):
    for n in range(12):
        write(child, f"Loves the trains of line number {n}")
    me, page = visit(f"/children/{child.pk}/chat")
    me.say("Hello")
    me.unfold("This is what I remembered")
    expect(page.locator(".assistant details[open]")).to_contain_text("line number 11")
