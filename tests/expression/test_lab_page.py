import re

from playwright.sync_api import expect


def test_the_lab_opens_on_results_then_trains_stops_resumes_and_scores(
    dashboard, open_browser, face_folders
):
    page = open_browser()
    page.goto(f"{dashboard}/lab")
    expect(page.get_by_text("Deeper is better")).to_be_visible()
    expect(page.locator(".heatmaplayer .hm")).to_have_count(6)
    expect(page.get_by_text("Back-light")).to_be_visible()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def fill(label, text):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    press("Train")
    expect(page.get_by_text("First name the file or folder.")).to_be_visible()
    fill("Labelled faces: a file or folder on the server", f'"{face_folders}"')
    fill("Epochs", "500")
    expect(page.get_by_text("First name the file or folder.")).to_be_hidden()
    press("Train")
    expect(page.get_by_text(re.compile(r"Epoch \d+ of 500"))).to_be_visible()
    press("Stop")
    expect(page.get_by_text("Stopped after epoch")).to_be_visible()
    press("Resume")
    expect(page.get_by_text(re.compile(r"Epoch \d+ of 500"))).to_be_visible()
    press("Stop")
    expect(page.get_by_text("Stopped after epoch")).to_be_visible()
    fill("Epochs", "2")
    press("Train")
    expect(page.get_by_text("Finished, with a validation accuracy")).to_be_visible()

    press("Score")
    expect(page.get_by_text("of 35 faces rightly")).to_be_visible()
    page.get_by_role("combobox", name=re.compile("Model$")).click()
    page.get_by_role("option", name="Model 1: three units").click()
    expect(page.get_by_text("of 35 faces rightly")).to_be_hidden()
    press("Score")
    expect(page.get_by_text("of 14 faces rightly")).to_be_visible()
