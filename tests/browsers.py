"""Fixtures for the pages: the system's Chromium, and a plain HTTP client that is signed in."""

import hmac
import os
import shutil
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")

    @contextmanager
    def launch():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program)
            yield browser
            browser.close()

    return launch


@pytest.fixture(scope="module")
def browser(chromium):
    """One for a module: while Playwright runs, no other test can start an event loop in its thread."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Sign in by a link, in a fresh profile. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def open_link(link, language="en", width=1200, sign_in=True):
        contexts.append(browser.new_context(locale=language, viewport={"width": width, "height": 900}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(link)
        if sign_in:
            with page.expect_navigation():
                page.locator("main button.primary").click()
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults


def link_for(server, role, name=None, **options):
    from konsilium.web.pages.passes import invite

    return server.url + invite(server.database, name or str(role), role, **options)[1]


def signed_in(server, role=None, link=None, **options):
    """An HTTP client with a session, which sends its CSRF token in a header."""
    client = server.client()
    assert client.post(link or link_for(server, role, **options)).status_code == 303
    client.headers["X-CSRF-Token"] = hmac.new(
        client.cookies["konsilium_session"].encode(), b"csrf", "sha256"
    ).hexdigest()
    return client
