"""The whole path, with a real worker and the built-in extractor."""

from playwright.sync_api import expect

from tests.web.journeys import add_child, assert_usable, follow, go_to, say, sign_up

FILED = {"Diagnoses": "dyslexia", "School": "Oakfield Primary", "People who help": "Mrs Okoro"}


def test_a_first_message_becomes_three_memories_that_the_assistant_is_told(open_page, site):
    page = open_page("desktop")
    sign_up(page, site)
    add_child(page, "Alfie")
    say(page, "Alfie has dyslexia and goes to Oakfield Primary. His SENCO is Mrs Okoro.")
    expect(page.locator(".learned li")).to_have_count(3)
    expect(page.get_by_role("region", name="Recently remembered").get_by_role("listitem")).to_have_count(3)
    expect(page.locator(".assistant").first).to_contain_text("needs an AI model")
    assert_usable(page)

    say(page, "What do you know about him?")
    for words in FILED.values():
        expect(page.locator(".assistant").last).to_contain_text(words)

    go_to(page, "Memories")
    for heading, words in FILED.items():
        section = page.locator("section", has=page.get_by_role("heading", name=heading))
        expect(section.locator(".fact")).to_contain_text(words)
    follow(page, "What the assistant is told")
    for words in FILED.values():
        expect(page.locator("pre")).to_contain_text(words)
