"""Steps that the browser tests share."""

from uuid import uuid4

from playwright.sync_api import expect

from tests.browser import assert_accessible

PASSWORD = "three invented words"

expect.set_options(timeout=15_000)


def sign_up(page, site):
    email = f"{uuid4().hex[:10]}@example.com"
    page.goto(f"{site.url}/accounts/signup/")
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create account")
    expect(page.get_by_role("heading", name="Who are we helping?")).to_be_visible()
    return email


def sign_in(page, site, email, password=PASSWORD):
    page.goto(f"{site.url}/accounts/login/")
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password", exact=True).fill(password)
    with page.expect_navigation():
        press(page, "Sign in")


def add_child(page, name, pronouns="He", consent=True):
    """From the page for adding one. Returns the child's address in the API."""
    page.get_by_label("Child’s first name").fill(name)
    page.get_by_label(pronouns, exact=True).check()
    agreement = page.get_by_label("I agree to Spektra remembering")
    expect(agreement).not_to_be_checked()
    agreement.set_checked(consent)
    press(page, "Add child")
    page.wait_for_url("**/chat")
    return page.url.replace("/children/", "/api/children/").removesuffix("/chat")


def say(page, text):
    expect(page.locator("#composer")).not_to_have_attribute("aria-busy", "true")
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name).first.click()
    getattr(within, "page", within).wait_for_load_state()


def go_to(page, tab):
    tabs = page.get_by_role("navigation", name="Main")
    if not tabs.get_by_role("link", name=tab).is_visible():
        press(tabs, "More")
    follow(tabs, tab)


def post(page, url, **fields):
    """Set a scene through the API, as the signed-in parent."""
    response = page.request.post(url, data=fields, headers={"X-CSRFToken": page.get_attribute("body", "data-csrf")})
    assert response.ok, response.text()
    return response.json()


def assert_usable(page):
    """Accessible, and no wider than the screen."""
    page.wait_for_load_state()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def fact_row(page, words):
    return page.locator("[data-item]", has=page.locator(".fact", has_text=words))


def told(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def tab_to(page, target, then=None, key="Tab"):
    """Reach a control as someone with no mouse does, and check that they can see where they are."""
    element = target.element_handle()
    page.wait_for_load_state()
    for _ in range(40):
        page.keyboard.press(key)
        if element.evaluate("element => element.matches(':focus-visible')"):
            expect(target).to_have_css("outline-style", "solid")
            return then and page.keyboard.press(then)
    raise AssertionError(f"The keyboard cannot reach {target}")
