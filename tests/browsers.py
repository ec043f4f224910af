"""Real browsers for the tests of pages: `pytest --chromium --firefox`.

They take minutes, so a plain `pytest` skips them and `.ci/run` asks for both.

In a stock Firefox, Playwright sees no download, and `go_back` waits for ever within one page:
use `evaluate("history.back()")`.
"""

import shutil

import pytest

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# Neither browser can look up a name, so neither calls home while the tests run.
LAUNCH = {
    "chromium": {
        "args": [
            *("--disable-gpu", "--disable-software-rasterizer", "--disable-quic"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        ]
    },
    "firefox": {
        "channel": "moz-firefox",  # WebDriver BiDi, which needs no patched browser
        "firefox_user_prefs": {
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "dom.push.connection.enabled": False,
            "browser.download.alwaysOpenPanel": False,  # it would take the focus
            "browser.download.panel.shown": True,
        },
    },
}
PATIENCE_MS = 60_000


def pytest_addoption(parser):
    for name in PROGRAMS:
        parser.addoption(f"--{name}", action="store_true", help=f"test the pages in {name}")


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        unasked = pytest.param(None, marks=pytest.mark.skip("needs --chromium or --firefox"))
        names = [name for name in PROGRAMS if metafunc.config.getoption(name)]
        metafunc.parametrize("browser", names or [unasked], indirect=True, scope="module")


@pytest.fixture(scope="module")
def browser(request):
    """It lasts for one file only, since Playwright holds the thread's event loop meanwhile."""
    api, name = pytest.importorskip("playwright.sync_api"), request.param
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if path is None:
        pytest.skip(f"needs {name} on the PATH")
    api.expect.set_options(timeout=PATIENCE_MS)
    with api.sync_playwright() as playwright:
        launched = playwright[name].launch(executable_path=path, **LAUNCH[name])
        yield launched
        launched.close()


def tabs_of(browser):
    """Yields a function that opens a tab with cookies of its own. A script's error is a failure."""
    contexts, errors = [], []

    def open_tab(width=1000, height=800, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda found: errors.append(found.error))
        contexts.append(context)
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def new_tab(browser):
    yield from tabs_of(browser)


@pytest.fixture(scope="module")
def new_shared_tab(browser):
    """For a tab that serves all of a file's tests, since a new one costs half a second."""
    yield from tabs_of(browser)
