"""Set-up for the tests that start a kernel or drive a browser."""

import os
from contextlib import ExitStack

import pytest

from tests.browser import chromium, jupyterlab
from tests.kernel_sockets import kernels_without_ports


def pytest_configure(config):  # nbval starts its kernels before any fixture
    stack = ExitStack()
    stack.enter_context(kernels_without_ports())
    config.add_cleanup(stack.close)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses among the tests
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)


# One for each module, not for the session: Playwright keeps an asyncio loop running in this
# thread, and a notebook that a later module executes needs a loop of its own.
@pytest.fixture(scope="module")
def browser():
    """The machine's own Chromium or Chrome, driven by Playwright."""
    from byhand.render.chromium import find_chromium

    executable = find_chromium()
    if executable is None:
        reason = "needs Chromium or Chrome, and neither was found"
        if os.environ.get("BYHAND_REQUIRE_BROWSER") == "1":
            pytest.fail(f"BYHAND_REQUIRE_BROWSER is set. This test {reason}.", pytrace=False)
        pytest.skip(reason)
    with chromium(executable) as running:
        yield running


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """JupyterLab serving an empty folder, `lab.folder`. With no browser it is never started."""
    with jupyterlab(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder of the course's handouts."""
    from tests.handouts.notebooks import handouts

    out = tmp_path_factory.mktemp("handouts")
    handouts("--out", out)
    return out


@pytest.fixture
def open_on_phone(browser, site):
    """Open a handout in a new tab of one phone, which has no network. A script's error fails."""
    errors = []

    def open_tab(address, before=""):
        page = phone.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.add_init_script(before)
        page.goto(f"{site.as_uri()}/{address}")
        return page

    with browser.new_context(viewport={"width": 375, "height": 700}, offline=True) as phone:
        phone.set_default_timeout(10_000)
        yield open_tab
    assert errors == []
