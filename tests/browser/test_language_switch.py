from playwright.sync_api import expect

from tests.gestures import choose, click, fill, settle


def test_choices_outlast_a_change_of_language(dashboard, open_browser):
    page = open_browser()
    page.goto(f"{dashboard}/lab?view=Your+own+data")
    choose(page, "Network", "Model 5")
    click(page.get_by_text("简体中文"))
    chinese = page.get_by_role("combobox").last
    expect(page.get_by_role("button", name="评分")).to_be_visible()
    fill(page.get_by_role("spinbutton"), "3", enter=True)
    settle(page)
    expect(chinese).to_have_value("模型 5：一个单元")

    page.goto(f"{dashboard}/?view=Import&lang=en")
    click(page.get_by_role("radiogroup", name="The file holds").get_by_text("Survey"))
    expect(page.get_by_text("rating", exact=True)).to_be_visible()
    click(page.get_by_text("简体中文"))
    expect(
        page.get_by_role("radiogroup", name="文件内容").get_by_role("radio").last
    ).to_be_checked()
