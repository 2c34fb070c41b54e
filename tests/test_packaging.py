import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_file_of_the_product():
    listing = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    packed = {
        path
        for package in listing["packages"]
        for pattern in ["*.py", *listing["package-data"].get(package, [])]
        for path in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
    }
    files = {path for top in ("core", "pages", ".streamlit") for path in (ROOT / top).rglob("*.*")}
    assert {path for path in files - packed if path.suffix != ".pyc"} == set()


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    def headings(path):
        found = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in found]

    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, heading in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not heading or heading in headings(target), (page.name, name, heading)
