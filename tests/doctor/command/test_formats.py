"""The JSON, SARIF and terminal forms of made-up reports."""

import json
import re
from pathlib import Path
from typing import Any

from harness.reports import sample_report

DEPTH_BYTES = 1920 * 1080 * 4


def load(folder: Path, name: str, suffix: str) -> Any:
    return json.loads(sample_report(folder, name, suffix).read_text(encoding="utf-8"))


def test_json_has_what_the_manual_lists(tmp_path: Path) -> None:
    report = load(tmp_path, "three", ".json")
    assert [(frame["number"], frame["startup"]) for frame in report["frames"]] == [(n, n < 3) for n in range(90)]
    steady = [sum(frame["bytes"].values()) for frame in report["frames"][3:]]
    assert report["steady"]["bytes_per_frame"] == sum(steady) // len(steady)
    assert round(report["steady"]["milliwatts"]) == round(sum(steady) / len(steady) * 60 / 1e7)
    assert report["budget"] == {"bytes_per_frame": 50_000_000, "exceeded": True}
    proven, rejected, untried, *_ = report["findings"]
    assert proven["call"] == {
        "function": "glBindFramebuffer",
        "number": 1204,
        "frame": 3,
        "module": "/opt/cluster",
        "caller": "Scene::draw()",
        "file": "/work/src/scene.cpp",
        "line": 88,
    }
    assert proven["proof"].items() >= {"verdict": "proven", "saved_bytes_per_frame": DEPTH_BYTES}.items()
    assert (rejected["proof"]["verdict"], untried["proof"], untried["call"]) == ("rejected", None, None)

    manual = (Path(__file__).parents[3] / "docs/reports.md").read_text()
    for record in (report, report["steady"], report["frames"][0], report["frames"][0]["passes"][0], proven):
        assert [field for field in record if f"`{field}`" not in manual] == []


def test_json_of_a_long_run_stays_small(tmp_path: Path) -> None:
    report = load(tmp_path, "endless", ".json")
    assert (report["frame_count"], len(report["frames"]), report["frames"][-1]["number"]) == (100_000, 513, 99_999)


def test_sarif_has_what_code_scanning_needs(tmp_path: Path) -> None:
    for name in ("hostile", "three"):
        log = load(tmp_path, name, ".sarif")
        (run,) = log["runs"]
        assert (log["version"], run["invocations"][0]["executionSuccessful"]) == ("2.1.0", name == "three")
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            assert (rule["id"], rule["defaultConfiguration"]["level"]) == (result["ruleId"], result["level"])
            assert all(rule[text]["text"] for text in ("shortDescription", "fullDescription", "help"))
            assert not re.search(r"(?<!\\)\[|(?<!\{)\{0", result["message"]["text"]), "a link or a placeholder"
            place = result["locations"][0]["physicalLocation"]
            assert re.fullmatch(r"(file://)?[\w.~/%-]+", place["artifactLocation"]["uri"], re.ASCII)
            assert place["region"]["startLine"] >= 1
        assert len({str(result["partialFingerprints"]) for result in run["results"]}) == len(run["results"])
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/scene.cpp", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 88},
    }


def test_summary_says_each_thing_once(tmp_path: Path) -> None:
    summary = sample_report(tmp_path, "three", ".txt").read_text()
    assert re.findall(r"^(?:error|warning|note): (.*)", summary, re.M) == [
        "sample-error",
        "unused-store",
        "msaa-blit",
        "sample-note",
    ]
    assert (summary.count("  Cause "), summary.count("Its draws are very small.")) == (4, 3)
    for words in ("And 6 more", "8.29 MB a frame, 498 MB/s, about 49.8 mW.", "scene.cpp:88", "Fix rejected"):
        assert words in summary
    assert max(map(len, summary.splitlines())) <= 100


def test_summary_folds_sixty_passes(tmp_path: Path) -> None:
    _, _, *rows, total = sample_report(tmp_path, "sixty", ".txt").read_text().split("\n\n")[1].splitlines()
    assert len(rows) == 12
    assert "light 1 + 19 alike" in rows[0]
    stores = [float(re.findall(r"\d+\.\d\d", row)[1]) for row in (*rows, total)]
    assert abs(sum(stores[:-1]) - stores[-1]) < 0.06


def test_summary_cannot_steer_a_terminal(tmp_path: Path) -> None:
    summary = sample_report(tmp_path, "hostile", ".txt").read_bytes().decode()
    assert "<script>" in summary
    assert summary.replace("\n", "").isprintable()
    assert len(summary) < 20_000
