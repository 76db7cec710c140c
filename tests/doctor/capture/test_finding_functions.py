"""However a program finds its functions, each call is recorded once and goes where it would have gone."""

import shutil
import sys
from pathlib import Path

import pytest
from harness.program import run
from harness.records import LAYER, LIBRARIES, LOADER, RECORDER, SUBJECTS, record, record_unchanged

PYTHON = (sys.executable, LOADER)
MOCK = LIBRARIES / "libdoctor-mock_driver.so"
PLUGIN = LIBRARIES / "libdoctor-plugin.so"


@pytest.mark.parametrize("way", ["by_handle", "by_proc_address", "by_global_scope"])
def test_a_library_loaded_at_run_time(way: str) -> None:
    calls = record(*PYTHON, way)
    assert calls.marks == [1]
    assert len(calls.of("eglMakeCurrent", "eglInitialize")) == 2


def test_a_plugin_that_links_to_the_driver() -> None:
    assert record(*PYTHON, "by_plugin", PLUGIN).marks == [1]


def test_a_library_in_the_place_of_another(tmp_path: Path) -> None:
    plugins = [str(shutil.copy(PLUGIN, tmp_path / name)) for name in ("first.so", "second.so", "third.so")]
    calls = record(*PYTHON, "replacing", *plugins)
    assert len(set(calls.stdout.split())) < len(plugins), "no address was used again"
    assert [module for module, *_ in calls.sites] == plugins


def test_a_library_loaded_again_and_again() -> None:
    assert record(*PYTHON, "reloading").marks == list(range(8))


def test_special_handles_and_dlerror() -> None:
    assert record_unchanged(SUBJECTS, "lookups").marks == [1, 2, 3, 4, 5]


def test_a_missing_function_stays_missing() -> None:
    assert "[1, 0, 0, 1]" in record_unchanged(*PYTHON, "asking", PLUGIN).stdout


def test_another_preloaded_library_keeps_working() -> None:
    calls = record_unchanged(SUBJECTS, "lookups", env={"LD_PRELOAD": str(LIBRARIES / "libdoctor-interposer.so")})
    assert "interposed 5" in calls.stdout
    assert calls.marks == [1, 2, 3, 4, 5]
    assert not calls.of("glFlush")


def test_two_drivers_in_one_process() -> None:
    calls = record_unchanged(*PYTHON, "two_drivers", MOCK)
    assert calls.stdout == "mock 1\nmock 2\n"
    assert calls.marks == [1, 2, 3]
    assert [note.payload.startswith(b"mock") for note in calls.of("DriverNote")] == [False, True]


def test_desktop_gl_passes_through_unrecorded() -> None:
    calls = record(*PYTHON, "desktop")
    assert calls.stdout == "2\n"
    assert calls.marks == [1, 3]
    assert len(calls.of("DriverNote")) == 1


def test_the_layer_needs_and_exports_little() -> None:
    needed = [line.split()[-1] for line in run("objdump", "-p", LAYER).stdout.splitlines() if "NEEDED" in line]
    other_parts_of_glibc = ("ld-", "libdl.", "libm.", "libpthread.")
    assert [name for name in needed if not name.startswith(other_parts_of_glibc)] == ["libc.so.6"]
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LAYER).stdout.split()
    assert [name for name in exported if not name.startswith(("gl", "egl"))] == ["dlclose", "dlsym"]


@pytest.mark.parametrize("folder", ["with space", "with:colon", "$LIB"])
def test_the_layer_is_found_in_any_folder(tmp_path: Path, folder: str) -> None:
    prefix = tmp_path / folder
    (prefix / "bin").mkdir(parents=True)
    recorder = Path(shutil.copy(RECORDER, prefix / "bin"))
    assert "libkachel-doctor.so" in run(recorder, tmp_path / "listing", "true", status=2).stderr

    shutil.copytree(LAYER.parent, prefix / "lib/kachel")
    calls = record("sh", "-c", '"$0" ends 100', SUBJECTS, recorder=recorder)
    assert (calls.marks, calls.stderr) == ([1], "")
