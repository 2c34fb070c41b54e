import re

from playwright.sync_api import expect

from tests.gestures import button, choose, click, fill, press


def test_the_lab_opens_on_results_then_trains_stops_resumes_and_scores(
    dashboard, open_browser, face_folders
):
    page = open_browser()
    page.goto(f"{dashboard}/lab")
    expect(page.get_by_text("Deeper is better")).to_be_visible()
    expect(page.locator(".heatmaplayer .hm")).to_have_count(5)
    click(page.get_by_role("tab", name="The shipped model"))
    expect(page.get_by_text("Back-light")).to_be_visible()
    expect(page.get_by_role("tabpanel")).not_to_contain_text(re.compile(r"-0\.0(?!\d)"))

    click(page.get_by_role("tab", name="Your own data"))
    press(page, "Train")
    expect(page.get_by_text("First name the file or folder.")).to_be_visible()
    fill(
        page.get_by_label("Labelled faces: a file or folder on the server", exact=True),
        f'"{face_folders}"',
        enter=True,
    )
    fill(page.get_by_label("Epochs", exact=True), "500", enter=True)
    expect(page.get_by_text("First name the file or folder.")).to_be_hidden()
    press(page, "Train")
    expect(page.get_by_text(re.compile(r"Epoch \d+ of 500"))).to_be_visible()
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped after epoch")).to_be_visible()
    press(page, "Resume")
    expect(page.get_by_text(re.compile(r"Epoch \d+ of 500"))).to_be_visible()
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped after epoch")).to_be_visible()
    fill(page.get_by_label("Epochs", exact=True), "2", enter=True)
    press(page, "Train")
    expect(page.get_by_text("Finished, with a validation accuracy")).to_be_visible()

    press(page, "Score")
    expect(page.get_by_text("of 35 faces rightly")).to_be_visible()
    choose(page, re.compile("Model$"), "Model 1: three units")
    expect(page.get_by_text("of 35 faces rightly")).to_be_hidden()
    press(page, "Score")
    expect(page.get_by_text("of 14 faces rightly")).to_be_visible()
