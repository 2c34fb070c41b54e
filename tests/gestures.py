"""What a user does in the browser, each at a moment when Streamlit will not lose it."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as Timeout

# A widget asks for its run a moment after the gesture, so one quiet frame proves nothing.
_SETTLED = """([quiet]) => {
  const app = document.querySelector("[data-testid=stApp]")?.dataset;
  const idle = app?.testConnectionState === "CONNECTED" && app.testScriptState === "notRunning"
    && !document.querySelector("[data-testid=stSkeleton]")
    && ![...document.querySelectorAll("details")].some((box) => box.getAnimations().length);
  quiet.frames = idle ? quiet.frames + 1 : 0;
  return quiet.frames > 4;
}"""


def settle(page):
    """Wait until the run is over, its widgets have loaded, and no expander is moving."""
    page.wait_for_function(_SETTLED, arg=[{"frames": 0}])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    click(button(page, name))


def click(target):
    """A run can replace or move the target between the press and the release."""
    target.wait_for()
    settle(target.page)
    target.click()


def fill(box, text, enter=False):
    box.wait_for()
    settle(box.page)
    box.fill(text)
    if enter:
        box.press("Enter")


def choose(within, label, option):
    """Any scroll shuts a list of options, even the one that brings its box into view."""
    box = within.get_by_role("combobox", name=label)
    for _ in range(12):
        fill(box, "")
        box.fill(option)
        with suppress(Timeout):
            box.page.get_by_role("option").filter(has_text=option).first.click(timeout=5000)
            return settle(box.page)
    raise AssertionError(f"{label} never offered {option}")


def upload(within, files):
    picker = within.locator("input[type=file]")
    picker.wait_for(state="attached")
    settle(picker.page)
    picker.set_input_files(files)


def download(target):
    with target.page.expect_download() as started:
        click(target)
    return started.value


def metric(page, label):
    figure = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return figure.get_by_test_id("stMetricValue")
