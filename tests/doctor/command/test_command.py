"""The options and exit statuses of `kachel doctor`."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness.doctor import PATIENTS, doctor
from harness.program import KACHEL, run

WASTEFUL = ("--", PATIENTS, "kept_depth")
CLEAN = (*WASTEFUL, "twin")
PLANE = 256 * 128 * 4


def test_a_warning_fails_and_every_report_is_written(tmp_path: Path) -> None:
    page, sarif = tmp_path / "a.HTML", tmp_path / "a.sarif"
    examination = doctor("--fps", "120", "--report", page, "--report", sarif, *WASTEFUL, status=1)
    assert [finding["bytes_per_frame"] for finding in examination.findings("unused-store")] == [PLANE]
    assert "131 kB a frame, 15.7 MB/s, about 1.57 mW" in examination.stdout
    assert page.read_text().count("data:image/png") == 2
    assert json.loads(sarif.read_text())["runs"][0]["results"][0]["ruleId"] == "unused-store"
    assert "Passed" in doctor(*CLEAN, status=0).stdout


@pytest.mark.parametrize(("setting", "has_color"), [("-uNO_COLOR", True), ("NO_COLOR=1", False)])
def test_summary_suits_the_terminal(setting: str, has_color: bool) -> None:
    command = shlex.join(map(str, ("env", setting, KACHEL, "doctor", *WASTEFUL)))
    shown = run("script", "-qec", f"stty cols 60; {command}", "/dev/null", status=1).stdout
    assert ("\x1b[" in shown) == has_color
    advice = re.sub(r"\x1b\[[\d;]*m", "", shown).partition("  Cause ")[2]
    assert 50 < max(map(len, advice.splitlines())) <= 60


def test_budget() -> None:
    megabytes = doctor(*CLEAN, status=0).report["steady"]["bytes_per_frame"] / 1e6
    assert doctor("--budget", str(megabytes), *CLEAN, status=0).report["passed"]
    assert "1 B over the budget" in doctor("--budget", str(megabytes - 1e-6), *CLEAN, status=1).stdout


def test_suppress() -> None:
    examination = doctor("--suppress", "msaa-blit, unused-store", "--suppress", "msaa-blit", *WASTEFUL, status=0)
    assert examination.report["suppressed"] == [{"rule": "unused-store", "findings": 1, "bytes_per_frame": PLANE}]
    assert "Suppressed: unused-store" in examination.stdout


def test_baseline(tmp_path: Path) -> None:
    wasteful, clean = tmp_path / "wasteful.json", tmp_path / "clean.json"
    doctor("--report", wasteful, *WASTEFUL, status=1)
    assert "fixed: unused-store" in doctor("--baseline", wasteful, "--report", clean, *CLEAN, status=0).stdout
    assert "0 new, 0 grown, 0 fixed" in doctor("--baseline", wasteful, *WASTEFUL, "30", status=0).stdout
    assert "[new]" in doctor("--baseline", clean, *WASTEFUL, status=1).stdout


def test_every_listed_rule_can_be_suppressed() -> None:
    names = re.findall(r"^(\S+) \((?:error|warning|note)\)$", run(KACHEL, "doctor", "--list-rules").stdout, re.M)
    assert "unused-store" in names
    assert doctor("--suppress", ",".join(names), *WASTEFUL, status=0).report["findings"] == []


@pytest.mark.parametrize(
    ("ending", "status", "words"), [("exit 7", 7, "status 7"), ("kill -TERM $$", 143, "signal 15")]
)
def test_a_failed_program_passes_its_status_on(ending: str, status: int, words: str) -> None:
    examination = doctor("--", "sh", "-c", f'"$0" kept_depth twin; {ending}', PATIENTS, status=status)
    assert words in examination.report["failure"]
    assert words in examination.stderr
    assert "Incomplete" in examination.stdout
    assert examination.report["frame_count"] >= 4


def test_no_calls_is_no_clean_bill() -> None:
    examination = doctor("--", "true", status=2)
    assert "no OpenGL ES calls" in examination.stderr
    assert "GLX" in examination.stderr
    assert (examination.stdout, examination.report["passed"]) == ("", False)


def test_the_program_keeps_its_streams_and_arguments() -> None:
    command = (KACHEL, "doctor", "--", "sh", "-c", 'cat; echo "$@" >&2', "sh", "--help", "--", "--gpu")
    outcome = subprocess.run(command, input="typed", capture_output=True, text=True, check=False)
    assert outcome.stdout == "typed"
    assert outcome.stderr.startswith("--help -- --gpu\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--fps 0", "'0' is not a rate"),
        ("--budget 3MB", "'3MB' is not a number of megabytes"),
        ("--budget -1", "'-1'"),
        ("--suppress unused-store,typo", "no rule 'typo'"),
        ("--report a.pdf", "a.pdf"),
        ("--report missing/a.json", "its folder does not exist"),
        ("--try-fixes", "needs a trace"),
        ("a.trace", "name only one"),
        ("--baseline missing.json", "--baseline: cannot read missing.json"),
        ("--baseline old.json", "old.json: it is not JSON"),
        ("--baseline huge.json", "the limit is"),
        ("--baseline old.json --report ./old.json", "is the baseline"),
    ],
)
def test_bad_usage_is_refused_before_the_program_runs(tmp_path: Path, options: str, words: str) -> None:
    (tmp_path / "old.json").write_text("old")
    with (tmp_path / "huge.json").open("w") as sparse:
        sparse.truncate(10**9)
    arguments = f"doctor --report new.json {options} -- touch ran".split()
    assert words in run(KACHEL, *arguments, cwd=tmp_path, status=2).stderr
    assert {file.name for file in tmp_path.iterdir()} == {"old.json", "huge.json"}
    assert (tmp_path / "old.json").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name a trace, or a command"),
        ("--", "name a trace, or a command"),
        ("app -b scene", "a command goes after --"),
        ("missing.trace", "missing.trace"),
        ("-- ./missing", "./missing"),
    ],
)
def test_nothing_to_examine_is_refused(tmp_path: Path, arguments: str, words: str) -> None:
    assert words in run(KACHEL, "doctor", *arguments.split(), cwd=tmp_path, status=2).stderr
