"""The whole path, with a real worker and the built-in extractor."""

from playwright.sync_api import expect

from tests.web.parent import PASSWORD, Parent

FILED = {"Diagnoses": "dyslexia", "School": "Oakfield Primary", "People who help": "Mrs Okoro"}
MAKE_A_REVIEWER = f"""
from django.contrib.auth.models import Group
from children.models import User
user = User.objects.create_user("pie@example.com", "{PASSWORD}", is_staff=True)
user.groups.add(Group.objects.get(name="Reviewers"))
"""


def test_a_first_message_becomes_three_memories_in_the_context_and_the_pie(open_page, site):
    reviewer = open_page("desktop")
    site.python(MAKE_A_REVIEWER)
    Parent(reviewer, site.url).sign_in("pie@example.com")
    before = reviewer.request.get(f"{site.url}/api/admin/system-health/memory-stats").json()["by_category"]

    page = open_page("desktop")
    me = Parent(page, site.url)
    me.sign_up()
    me.add_child("Alfie")
    me.say("Alfie has dyslexia and goes to Oakfield Primary. His SENCO is Mrs Okoro.")
    expect(page.locator(".learned li")).to_have_count(3)
    expect(page.get_by_role("region", name="Recently remembered").get_by_role("listitem")).to_have_count(3)
    expect(page.locator(".assistant").first).to_contain_text("needs an AI model")
    me.can_use_it()

    me.say("What do you know about him?")
    for words in FILED.values():
        expect(page.locator(".assistant").last).to_contain_text(words)

    me.go_to("Memories")
    for heading, words in FILED.items():
        section = page.locator("section", has=page.get_by_role("heading", name=heading))
        expect(section.locator(".fact")).to_contain_text(words)
    me.follow("What the assistant is told")
    for words in FILED.values():
        expect(page.locator("pre")).to_contain_text(words)

    reviewer.goto(f"{site.url}/admin/system-health", timeout=120_000)  # Plotly is 5 MB of script.
    expect(reviewer.locator("#pie .slice").first).to_be_visible()
    pie = reviewer.evaluate("document.querySelector('#pie').data[0]")
    slices = dict(zip(pie["customdata"], pie["values"], strict=True))
    grown = {row["category"]: more for row in before if (more := slices.get(row["category"], 0) - row["count"])}
    assert grown == {"diagnosis": 1, "school": 1, "professional": 1}


def test_a_slip_that_was_remembered_is_withdrawn_when_the_parent_corrects_it(open_page, site):
    page = open_page("phone")
    me = Parent(page, site.url)
    me.sign_up()
    me.add_child("Alfie")
    me.say("Alfie is allergic to kiwi")
    expect(page.locator(".learned li")).to_contain_text("kiwi")

    me.say("Sorry, I typed that wrong. He is allergic to sesame, not kiwi")
    expect(page.locator(".learned li", has_text="sesame")).to_be_visible()
    expect(page.locator(".learned li", has_text="allergic to kiwi").get_by_role("button", name="Undo")).to_have_count(0)
    me.go_to("Memories")
    expect(page.locator(".fact")).to_have_text(["Is allergic to sesame"])
    me.go_to("To check")
    expect(page.locator(".question", has_text="You seemed to correct this")).to_contain_text("Is allergic to kiwi")
