from playwright.sync_api import expect

from core.regression.recipe import Layer, Recipe
from core.regression.verdict import figure
from tests.gestures import click, download, fill, upload
from tests.regression.tables import houses, trained

LOADING_MS = 240_000  # TensorFlow loads at low priority, which is slow on a busy machine


def control(page, key):
    return page.locator(f".st-key-regression_{key} button:visible")


def traces(page, chart):
    plot = f"document.querySelector('.st-key-regression_{chart} .live-chart')"
    return page.evaluate(f"Object.fromEntries({plot}.data.map(t => [t.name, t.y]))")


def test_a_learner_follows_a_link_trains_compares_and_brings_a_table(dashboard, open_browser):
    page = open_browser()
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(f"{dashboard}/regression?layers=8-tanh&epochs=40&seed=5")
    recipe = Recipe(layers=(Layer(8, "tanh"),), epochs=40, seed=5)
    history = trained(recipe).attempt().view().history

    click(control(page, "step"))
    expect(page.get_by_text("Epoch 1 of 40")).to_be_visible(timeout=LOADING_MS)
    chart = page.locator(".st-key-regression_fit .live-chart").element_handle()
    click(control(page, "main"))
    expect(page.get_by_text("Epoch 40 of 40")).to_be_visible()
    expect(page.get_by_test_id("stTable")).to_contain_text(figure(history[-1]["test_mse"]))
    assert traces(page, "mse")["Test rows"] == [epoch["test_mse"] for epoch in history]
    assert len(traces(page, "fit")["Network"]) == 100
    assert chart.evaluate("chart => chart.isConnected"), "the chart was rebuilt, not updated"

    click(page.get_by_role("tab", name="What if"))
    fill(page.get_by_role("spinbutton", name="Horsepower"), "400", enter=True)
    expect(page.get_by_text("Horsepower is outside the data")).to_be_visible()

    click(page.get_by_role("tab", name="Take it away"))
    file = download(page.get_by_role("button", name="Keras model"))
    assert file.path().read_bytes().startswith(b"PK")

    click(page.get_by_text("Classic tutorial"))
    page.wait_for_url("**layers=20-linear_50-sigmoid_10-sigmoid*")
    click(page.get_by_role("tab", name="Compare runs"))
    click(page.locator(".st-key-regression_restore_1 button:visible"))
    page.wait_for_url("**layers=8-tanh&*seed=5")

    click(page.get_by_text("Your own table"))
    table = houses().assign(id=range(120)).rename(columns={"price": "<b>*价格*"})
    for name, rows in (("few.csv", table.head(3)), ("houses.csv", table)):
        content = rows.to_csv(index=False).encode("gbk")
        upload(page, {"name": name, "mimeType": "text/csv", "buffer": content})
        expect(
            page.get_by_text("has 3 rows" if len(rows) == 3 else "id (names or ids)")
        ).to_be_visible()
    click(control(page, "main"))
    expect(page.get_by_text("Epoch 100 of 100")).to_be_visible()
    expect(page.get_by_label("Neurons, layer 2")).to_have_value("64")  # though it was off screen
    expect(page.get_by_text("the network misses <b>*价格* by")).to_be_visible()
    click(page.get_by_role("tab", name="What it learnt"))
    expect(page.get_by_text("leans most on area")).to_be_visible()

    click(page.get_by_text("简体中文"))
    expect(page.get_by_text("第 100 轮，共 100 轮")).to_be_visible()
    page.reload()
    expect(page.get_by_text("上传该表格即可重现这次训练")).to_be_visible()
    assert [a for a in addresses if not a.startswith((dashboard, "blob:", "data:"))] == []
