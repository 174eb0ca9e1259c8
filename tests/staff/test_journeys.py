"""Staff at work in a real browser."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from children.models import Child
from memories import store
from tests.browser import assert_accessible
from tests.helpers import facts
from tests.staff.team import stale

HOSTILE = "Loves <img src=x onerror=alert(1)> and \u202esniart"

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(live_server):
    def visit(page, client, path):
        cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.set_default_timeout(90_000)  # Plotly is large, and slow to load on a busy machine
        page.goto(live_server.url + path)

    return visit


def looks_right(page):
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"


def test_a_reviewer_goes_from_the_pie_to_an_empty_queue_by_keyboard(open_page, visit, reviewer, parent, child):
    page = open_page("desktop")
    texts = ["Has weekly OT", "Uses a laptop", "Has a taxi", "Uses ear defenders", "Has a wobble cushion"]
    memories = [stale(child, text, days=500 - number) for number, text in enumerate(texts)]
    stale(child, HOSTILE, "preference")

    visit(page, reviewer, "/admin/system-health")
    expect(page.locator("#pie .slice")).to_have_count(2)
    expect(page.locator("#stale")).to_contain_text(HOSTILE)
    expect(page.locator("#workers")).to_contain_text("Stopped")
    looks_right(page)
    page.locator("#pie text.slicetext", has_text="Provision").click(force=True)
    rows, outcome = page.locator("#queue li"), page.get_by_role("status")
    expect(rows).to_have_count(5)
    looks_right(page)

    page.evaluate("window.neverReloaded = true")
    store.confirm(memories[2], by=parent, now=timezone.now())
    page.get_by_label("Select all").focus()
    for keys, said in [
        (["ArrowDown", "a"], "Asked about 1 memory."),
        (["d"], "Deleted 1 memory."),
        (["d"], "1 left alone. Someone else has changed this memory"),
        (["u"], "Restored 1 memory."),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(outcome).to_contain_text(said)
    expect(page.get_by_role("checkbox", name="Uses a laptop")).to_be_focused()
    expect(page.locator("#size")).to_have_text("3 to review")
    for key in ("Space", "ArrowDown", "Space", "k", "d"):
        page.keyboard.press(key)

    expect(page.get_by_text("All clear")).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    assert facts(child) == sorted([*texts[:4], HOSTILE])
    assert list(child.memories.exclude(asked_at=None).values_list("fact", flat=True)) == texts[:1]


def test_on_a_phone_a_failed_decision_loses_nothing_and_all_can_be_kept_at_once(open_page, visit, reviewer, child):
    page = open_page("phone")
    stale(child), stale(child, "Uses a laptop")
    visit(page, reviewer, "/admin/")
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("navigation").get_by_role("link", name="Review queue").click()
    page.get_by_label("Select all").check()
    looks_right(page)

    page.expected_errors.append("ERR_FAILED")
    page.route("**/decide", lambda route: route.abort(), times=1)
    for said in ("That did not go through", "Kept 2 memories."):
        page.locator(".bulk").get_by_role("button", name="Keep").click()
        expect(page.get_by_role("status")).to_contain_text(said)
    expect(page.get_by_text("All clear")).to_be_visible()


def test_an_officer_takes_a_request_from_receipt_to_erasure(page, visit, officer, child):
    stale(child)
    Child.objects.update(name=f"Mia {HOSTILE}")
    visit(page, officer, "/admin/dashboard/privacyrequest/")
    page.get_by_role("link", name="Log a request").click()
    page.get_by_role("searchbox").fill("mia")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()
    looks_right(page)

    page.get_by_role("link", name="Request for the account").click()
    page.get_by_label("Erasure").check()
    page.get_by_label("Date received").fill("2025-01-31")
    looks_right(page)
    page.get_by_role("button", name="Log the request").click()
    expect(page.locator(".lede")).to_contain_text("due 28 February 2025")
    expect(page.get_by_role("button", name="Erase now")).to_have_count(0)

    page.get_by_label("Identity check").select_option(label="Showed an identity document")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Type ERASE to confirm").fill("ERASE")
    looks_right(page)
    page.keyboard.press("Enter")
    expect(page.locator("#receipt").get_by_role("row", name="Memories")).to_contain_text("1")
    assert "Mia" not in page.content() and not Child.objects.exists()


def test_the_other_staff_pages_are_accessible(open_page, visit, administrator, child):
    page = open_page("phone")
    visit(page, administrator, "/admin/system-health")
    expect(page.get_by_text("No memories yet")).to_be_visible()
    looks_right(page)
    stale(child)
    for path in ("", "memories/memory/", f"children/child/{child.pk}/change/", "dashboard/auditentry/", "staff"):
        visit(page, administrator, f"/admin/{path}")
        looks_right(page)
