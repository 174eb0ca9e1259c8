"""A parent's journeys, on a phone and at desktop width, against a real site with a real worker."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from tests.web.journeys import (
    PASSWORD,
    add_child,
    assert_usable,
    fact_row,
    follow,
    go_to,
    post,
    press,
    say,
    sign_in,
    sign_up,
    tab_to,
    told,
)

AWKWARD = "<script>alert(1)</script> <b>\u202eمرحبا"


def test_seeing_correcting_and_forgetting_what_is_remembered(page, site):
    sign_up(page, site)
    assert_usable(page)
    add_child(page, AWKWARD, "She")
    expect(page.get_by_role("heading", name="How are things")).to_contain_text(AWKWARD)
    assert_usable(page)
    page.locator(".switcher summary").click()
    follow(page, "Add a child")
    add_child(page, "Alfie")

    page.expected_errors.append("ERR_FAILED")
    page.route("**/reply", lambda route: route.abort(), times=1)
    say(page, "Alfie has dyslexia. He loves trains. He hates loud noises.")
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    expect(page.get_by_label("Your message")).to_have_value(re.compile("^Alfie has dyslexia"))
    assert_usable(page)
    press(page, "Send")
    expect(page.locator(".learned li")).to_have_count(3)
    press(page.locator(".learned li", has_text="noises"), "Undo")
    expect(page.locator(".learned li")).to_have_count(2)
    say(page, AWKWARD)
    expect(page.locator("#log .user .bubble").last).to_have_text(AWKWARD)
    assert_usable(page)

    go_to(page, "Memories")
    expect(fact_row(page, "dyslexia").locator(".quote")).to_contain_text("has dyslexia")
    follow(fact_row(page, "dyslexia"), "Chat,")
    expect(page.locator(".turn:target")).to_contain_text("Alfie has dyslexia")
    page.go_back()

    press(page, "Add a fact")
    page.get_by_label("What should we remember?").fill("His dad is on 07700 900123")
    press(page, "Remember this")
    expect(page.get_by_role("alert")).to_contain_text("never remembered")
    page.expected_errors.append("status of 400")
    assert_usable(page)
    page.get_by_label("What should we remember?").fill(f"Likes {AWKWARD}")
    press(page, "Remember this")
    expect(fact_row(page, "alert(1)").locator(".fact")).to_have_text(f"Likes {AWKWARD}")
    assert_usable(page)

    follow(fact_row(page, "alert(1)"), "Change")
    assert_usable(page)
    page.get_by_role("button", name="Move to").click()
    told(page, "Moved")
    expect(fact_row(page, "alert(1)")).to_have_count(0)
    follow(fact_row(page, "trains"), "Change")
    page.get_by_role("textbox").fill("Loves steam trains")
    page.get_by_label("Pin this").check()
    press(page, "Save")
    expect(fact_row(page, "Loves steam trains")).to_contain_text("Pinned")

    page.get_by_role("searchbox").fill("STEAM")
    press(page, "Search")
    expect(page.locator(".fact")).to_have_text(["Loves steam trains"])
    follow(page, "All")
    press(page, "Forget everything")
    press(page, "Yes, forget everything")
    expect(page.get_by_text("Nothing remembered yet")).to_be_visible()
    follow(page, "Recently removed")
    press(fact_row(page, "dyslexia"), "Restore")
    told(page, "Restored")
    assert_usable(page)
    follow(page, "What we remember")
    follow(page, "What the assistant is told")
    expect(page.locator("pre")).to_have_text(re.compile(r"^CHILD CONTEXT:\s+DIAGNOSIS: Has dyslexia\s*$"))
    assert_usable(page)

    go_to(page, "Chat")
    follow(page, "Past chats")
    assert_usable(page)
    follow(page, "Alfie has dyslexia")
    press(page, "Delete this chat")
    page.get_by_label("Also forget what was learned").check()
    press(page, "Delete chat")
    expect(page.get_by_text("No chats yet")).to_be_visible()
    go_to(page, "Memories")
    expect(page.get_by_text("Nothing remembered yet")).to_be_visible()


def test_adding_documents_checking_facts_and_printing(page, site):
    sign_up(page, site)
    child = add_child(page, "Alfie")
    long_ago = (datetime.now(UTC) - timedelta(days=400)).isoformat()
    for text in ("Has weekly speech therapy", "Loves trains"):
        post(page, f"{site.url}/api/memory/add", child_id=child.split("/")[-1], text=text, observed_at=long_ago)

    go_to(page, "Documents")
    page.expected_errors.append("status of 400")
    choose_file(page, "empty.txt", b"")
    expect(page.get_by_role("alert")).to_contain_text("empty")
    choose_file(page, "Clinic letter.txt", b"Alfie has dyslexia.")
    page.get_by_label("When was it written?").first.fill("2024-03-05")
    assert_usable(page)
    press(page, "Add this file")
    expect(fact_row(page, "dyslexia")).to_contain_text("Clinic letter, 5 Mar 2024")
    assert_usable(page)
    follow(page, "Clinic letter")
    expect(page.locator(":target")).to_have_text("Alfie has dyslexia.")
    assert_usable(page)

    go_to(page, "Documents")
    press(page, "Paste text instead")
    page.get_by_label("What is it called?").fill("Report")
    page.get_by_label("Its text").fill("Date: 5 March 2025\n\nName of child: Joshua Penhale\n\nHe has asthma.")
    press(page, "Add this text")
    expect(page.get_by_text("seems to be about another child")).to_be_visible()
    follow(page, "Check it")
    assert_usable(page)
    press(fact_row(page, "asthma"), "Yes, remember it")
    told(page, "Remembered")
    press(fact_row(page, "trains"), "Still true")
    told(page, "keep using it")
    press(fact_row(page, "speech therapy"), "Not any more")
    expect(page.get_by_text("Nothing to check")).to_be_visible()
    press(page, "Undo")
    told(page, "Undone")

    go_to(page, "Timeline")
    assert_usable(page)
    follow(page, "Print version")
    expect(page.locator("tbody .fact")).to_contain_text(["dyslexia", "asthma", "speech therapy"])
    assert_usable(page)
    go_to(page, "Worth knowing")
    assert_usable(page)

    go_to(page, "One-page profile")
    follow(page, "Choose and edit lines")
    page.locator("li", has_text="Loves trains").get_by_role("textbox").fill("Ask me about steam engines")
    page.locator("li", has_text="dyslexia").get_by_role("checkbox").check()
    assert_usable(page)
    press(page, "Save profile")
    expect(page.locator(".sheet .important")).to_contain_text("Ask me about steam engines")
    expect(page.locator(".sheet .support")).to_contain_text("dyslexia")
    assert_usable(page)

    go_to(page, "Documents")
    follow(page, "Clinic letter")
    press(page, "Delete")
    page.get_by_label("Also forget what was learned").check()
    press(page, "Delete document")
    told(page, "deleted")
    go_to(page, "One-page profile")
    expect(page.locator(".sheet")).not_to_contain_text("dyslexia")


def test_consent_a_copy_erasure_and_the_account(page, site):
    page.goto(site.url)
    assert_usable(page)
    follow(page, "Create an account")
    assert_usable(page)
    email = sign_up(page, site)
    child = add_child(page, "Alfie", consent=False)
    say(page, "Alfie has asthma.")
    expect(page.locator("#log .assistant")).to_be_visible()
    follow(page, "Change this")
    page.get_by_label("I agree to Spektra remembering").check()
    assert_usable(page)
    press(page, "Turn remembering on")
    told(page, "Remembering is on")
    go_to(page, "Chat")
    say(page, "Alfie has dyslexia.")
    expect(page.locator(".learned")).to_contain_text("dyslexia")

    go_to(page, "Account and data")
    assert_usable(page)
    held = json.loads(download(page, "A JSON file"))["children"][0]
    assert [memory["fact"] for memory in held["memories"]] == ["Has dyslexia"]
    assert [answer["given"] for answer in held["consent_answers"]] == [False, True]
    follow(page, "Back to Spektra")
    go_to(page, "Settings")
    press(page, "Turn remembering off")
    readable = download(page, "Download a copy first")
    assert "Has dyslexia" in readable
    assert "Alfie has asthma." in readable
    press(page, "Turn off and delete")
    told(page, "Remembering is off")
    assert page.request.get(f"{child}/memories/count?state=all").json() == {"count": 0}

    follow(page, "Erase everything about")
    press_after_typing(page, "no", "Erase now")
    expect(page.get_by_role("alert")).to_contain_text("Nothing has been erased")
    assert_usable(page)
    press_after_typing(page, "erase", "Erase now")
    expect(page.get_by_role("heading", name="It has been erased")).to_be_visible()
    assert_usable(page)
    assert page.request.get(child).status == 404

    follow(page, "Your account")
    follow(page, "Change e-mail address")
    page.get_by_label("New e-mail address").fill(email := f"new-{email}")
    press(page, "Change address")
    give_password(page, PASSWORD)
    expect(page.get_by_text("has been changed")).to_be_visible()
    assert_usable(page)
    follow(page, "Your account")
    press(page, "Sign out")
    follow(page, "Sign in")
    assert_usable(page)
    follow(page, "Forgot your password?")
    page.get_by_label("E-mail address").fill(email)
    press(page, "Send me a link")
    expect(page.get_by_role("heading", name="Look for our e-mail")).to_be_visible()
    expect(page.locator("code")).to_have_text(str(site.home / "mail"))
    [mail] = [mail for mail in site.mail() if mail["To"] == email]
    page.goto(re.search(r"http://\S+", mail.get_content())[0])
    for label in ("New password", "New password again"):
        page.get_by_label(label, exact=True).fill(f"other {PASSWORD}")
    assert_usable(page)
    press(page, "Change password")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    sign_in(page, site, email, f"other {PASSWORD}")

    follow(page, "Your account")
    follow(page, "Close your account")
    give_password(page, f"other {PASSWORD}")
    press_after_typing(page, "ERASE", "Close account and erase")
    expect(page.get_by_role("heading", name="Your account is closed")).to_be_visible()
    assert page.request.get(f"{site.url}/api/children").status == 401
    assert not [mail for mail in site.mail() if mail["To"] == email]


def test_by_keyboard_alone(page, site):
    keys = page.keyboard
    sign_up(page, site)
    tab_to(page, page.get_by_label("Child’s first name"))
    keys.type("Alfie")
    tab_to(page, page.get_by_label("I agree to Spektra remembering"), then="Space")
    tab_to(page, page.get_by_role("button", name="Add child"), then="Enter")
    tab_to(page, page.get_by_label("Your message"))
    keys.insert_text("Alfie has dyslexia. He loves trains.")
    keys.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("Remembered: Has dyslexia")
    expect(page.get_by_label("Your message")).to_be_focused()

    tab_to(page, page.get_by_role("link", name="Memories"), then="Enter", key="Shift+Tab")
    tab_to(page, fact_row(page, "dyslexia").get_by_role("button", name="Forget"), then="Enter")
    expect(fact_row(page, "trains")).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Undo"), then="Enter")
    expect(fact_row(page, "dyslexia")).to_be_visible()
    opener = page.get_by_role("button", name="Forget everything", exact=True)
    tab_to(page, opener, then="Enter", key="Shift+Tab")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    keys.press("Escape")
    expect(opener).to_be_focused()

    if (more := page.get_by_role("button", name="More")).is_visible():
        tab_to(page, more, then="Enter", key="Shift+Tab")
        tab_to(page, page.get_by_role("link", name="Settings"), then="Enter")
    else:
        tab_to(page, page.get_by_role("link", name="Settings"), then="Enter", key="Shift+Tab")
    tab_to(page, page.get_by_role("link", name="Erase everything about"), then="Enter")
    tab_to(page, page.get_by_label("Type ERASE to confirm"))
    keys.type("erase\n")
    expect(page.get_by_role("heading", name="It has been erased")).to_be_visible()


def choose_file(page, name, content):
    page.get_by_label("Choose a file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    press(page, "Add this file")


def download(page, link):
    with page.expect_download() as started:
        page.get_by_role("link", name=link).click()
    return Path(started.value.path()).read_text()


def give_password(page, password):
    page.get_by_label("Your password").fill(password)
    press(page, "Carry on")


def press_after_typing(page, word, button):
    page.get_by_label("Type ERASE to confirm").fill(word)
    press(page, button)
