import os
import shutil

import pytest
from serving import Served

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture
def served(tmp_path):
    server = Served(tmp_path).start()
    yield server
    server.kill()
    server.client.close()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed, so the pages are not tested")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a link on a device of its own. No page may raise an error, or break the security policy."""
    devices, faults = [], []

    def opened(link, size=(1366, 768), **settings):
        devices.append(browser.new_context(viewport=dict(zip(("width", "height"), size, strict=True)), **settings))
        page = devices[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.goto(link)
        return page

    yield opened
    for device in devices:
        device.close()
    assert faults == []
