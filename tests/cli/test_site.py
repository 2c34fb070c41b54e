import csv
import json
import subprocess
import sys

from tests.made_up import visits_csv


def test_visits_go_in_come_out_and_give_another_site_the_same_report(
    vistapulse, tmp_path, monkeypatch
):
    table = tmp_path / "到访 表.csv"
    table.write_text(visits_csv(4, spots=("西门", "=Lake"), hourly=2), "gbk")
    assert "Rows added: 128" in vistapulse("import", "visits", table).stderr
    report = vistapulse("report", "--format", "json").stdout
    assert {spot["name"]: spot["visits"] for spot in json.loads(report)["spots"]} == {
        "西门": 64,
        "=Lake": 64,
    }
    exported = vistapulse("export", "visits").stdout
    assert next(csv.DictReader(exported.splitlines()))["start"] == "2026-03-02T09:30:00.000+08:00"

    monkeypatch.setenv("VISTAPULSE_HOME", str(tmp_path / "other"))
    table.write_text(exported, "utf-8")
    vistapulse("import", "visits", table)
    assert vistapulse("report").stdout == report
    week = vistapulse(
        "report", "--days=2", "--to=2026-03-03", "--spot=西门", "--format=csv", "--language=zh"
    )
    assert [line.split(",")[:2] for line in week.stdout.splitlines()] == [
        ["景点", "到访人次"],
        ["西门", "32"],
    ]


def test_the_files_ending_chooses_the_format(vistapulse, tmp_path):
    vistapulse("report", "-o", tmp_path / "weekly" / "report.XLSX")
    assert (tmp_path / "weekly" / "report.XLSX").read_bytes().startswith(b"PK")


def test_a_report_that_cannot_be_saved_fails_with_one_message(vistapulse, tmp_path):
    done = vistapulse("report", "-o", tmp_path, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_an_ending_that_names_no_format_is_refused(vistapulse, tmp_path):
    done = vistapulse("report", "-o", tmp_path / "report.xls", check=False)
    assert "--format" in done.stderr
    assert not (tmp_path / "report.xls").exists()


def test_csv_sent_to_a_file_is_marked_for_excel_and_csv_in_a_pipe_is_not(tmp_path):
    command = [sys.executable, "-c", "from core.cli.main import main; main()", "export", "fixes"]
    with (tmp_path / "fixes.csv").open("wb") as file:
        subprocess.run(command, stdout=file, check=True)
    assert (tmp_path / "fixes.csv").read_bytes().startswith(b"\xef\xbb\xbfspot,")
    assert subprocess.check_output(command).startswith(b"spot,")
