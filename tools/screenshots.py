"""Make the pictures in docs/images again, from a fresh demo: `python -m tools.screenshots`."""

import base64
import re
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.browser import launch_chromium
from tests.site import Site

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SIDE_BY_SIDE = """<!DOCTYPE html>
<body style="display: flex; gap: 32px; width: max-content; margin: 0; padding: 40px; background: #e9e0d0">
<style>img { width: 375px; border: 7px solid #292a30; border-radius: 34px }</style>
"""


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with Site("--demo") as site, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        parent_app(browser, site.url, site.output)
        system_health(browser, site.url, site.output)
    print(f"Wrote the pictures in {IMAGES}")


def parent_app(browser: Browser, url: str, announcement: str) -> None:
    phone = signed_in(browser, url, announcement, role="Parent", width=375, height=830)
    child = phone.url.removesuffix("/chat")
    latest_chat = url + str(phone.locator(".opening a").first.get_attribute("href"))
    screens = []
    for address in (latest_chat, f"{child}/memories", f"{child}/check", f"{child}/timeline"):
        phone.goto(address, wait_until="networkidle")
        screens.append(base64.b64encode(phone.screenshot()).decode())
    easel = browser.new_page()
    easel.set_content(SIDE_BY_SIDE + "".join(f'<img src="data:image/png;base64,{screen}">' for screen in screens))
    easel.locator("body").screenshot(path=IMAGES / "parent-app.png")

    phone.set_viewport_size({"width": 1280, "height": 900})
    phone.goto(f"{child}/profile", wait_until="networkidle")
    phone.screenshot(path=IMAGES / "profile.png")


def system_health(browser: Browser, url: str, announcement: str) -> None:
    page = signed_in(browser, url, announcement, role="Administrator", width=1400, height=900)
    page.goto(f"{url}/admin/system-health", wait_until="networkidle")
    page.locator("#pie .slice").first.wait_for()
    page.screenshot(path=IMAGES / "system-health.png")


def signed_in(browser: Browser, url: str, announcement: str, *, role: str, width: int, height: int) -> Page:
    email, password = re.findall(rf"{role}: +(\S+) +(\S+)", announcement)[0]
    page = browser.new_page(viewport={"width": width, "height": height}, locale="en-GB")
    page.set_default_timeout(120_000)
    page.goto(f"{url}/accounts/login/")
    page.get_by_label("E-mail address").fill(email)
    page.get_by_label("Password", exact=True).fill(password)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    return page


if __name__ == "__main__":
    main()
