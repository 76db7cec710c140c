"""Crashes, signals, child processes, and the death of the doctor."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from harness.processes import Process, next_line
from harness.program import Words, run
from harness.records import LIBRARIES, LOADER, RECORDER, SUBJECTS, read_listing, record

PATIENCE = 60


@contextmanager
def waiting(listing: Path, *subject: str) -> Iterator[Process]:
    """The recorder, in a process group of its own, once the subject is ready."""
    command: Words = ["env", "--default-signal", RECORDER, listing, SUBJECTS, *subject]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as recorder:
        try:
            assert next_line(recorder, PATIENCE) == "waiting"
            yield recorder
        finally:
            with suppress(ProcessLookupError):
                os.killpg(recorder.pid, signal.SIGKILL)


def go_on(recorder: Process) -> None:
    assert recorder.stdin
    recorder.stdin.write("\n")
    recorder.stdin.flush()


def status_field(process: int, name: str) -> int:
    return int(re.findall(rf"^{name}:\s*(\d+)", Path(f"/proc/{process}/status").read_text(), re.MULTILINE)[0])


@pytest.mark.parametrize(
    ("ending", "exit_status", "ended_by"), [(107, 7, 0), (11, 0, signal.SIGSEGV), (9, 0, signal.SIGKILL)]
)
def test_a_sudden_end_loses_nothing(ending: int, exit_status: int, ended_by: int) -> None:
    calls = record(SUBJECTS, "ends", str(ending), may_fail=True)
    assert (calls.marks, calls.exit_status, calls.signal, calls.was_interrupted) == ([1], exit_status, ended_by, False)


@pytest.mark.parametrize(
    ("number", "to_doctor", "to_group"),
    [(signal.SIGINT, False, True), (signal.SIGINT, True, False), (signal.SIGTERM, True, True)],
)
def test_an_interruption_reaches_the_program_once(tmp_path: Path, number: int, to_doctor: bool, to_group: bool) -> None:
    with waiting(tmp_path / "listing", "interrupted") as recorder:
        if to_doctor:
            recorder.send_signal(number)
        if to_group:
            os.killpg(recorder.pid, number)
        assert recorder.wait(PATIENCE) == 0
    calls = read_listing(tmp_path / "listing")
    assert (calls.marks, calls.exit_status, calls.was_interrupted) == ([1, 2], 1, True)


def test_the_third_interruption_kills_a_program_that_ignores_them(tmp_path: Path) -> None:
    with waiting(tmp_path / "listing", "stubborn") as recorder:
        for _ in range(2):
            recorder.terminate()
            assert next_line(recorder, PATIENCE) == "no"
        recorder.terminate()
        assert recorder.wait(PATIENCE) == 0
    calls = read_listing(tmp_path / "listing")
    assert (calls.marks, calls.signal) == ([1], signal.SIGKILL)


def test_the_program_outlives_the_doctor(tmp_path: Path) -> None:
    with waiting(tmp_path / "listing", "uploads", "20000") as recorder:
        recorder.kill()
        go_on(recorder)
        assert next_line(recorder, PATIENCE) == "500"


def test_a_full_ring_holds_the_program_back(tmp_path: Path) -> None:
    with waiting(tmp_path / "listing", "uploads", "6000") as recorder:
        recorder.send_signal(signal.SIGSTOP)
        go_on(recorder)
        with pytest.raises(AssertionError, match="does not answer"):
            next_line(recorder, 1.5)
        recorder.send_signal(signal.SIGCONT)
        recorder.communicate("\n", PATIENCE)
    assert len(read_listing(tmp_path / "listing").of("glBufferData")) == 6000


def test_memory_is_flat() -> None:
    def peak_kilobytes(uploads: int) -> int:
        with waiting(Path(os.devnull), "uploads", str(uploads)) as recorder:
            go_on(recorder)
            next_line(recorder, PATIENCE)
            children = Path(f"/proc/{recorder.pid}/task/{recorder.pid}/children").read_text().split()
            return sum(status_field(process, "VmHWM") for process in (recorder.pid, *map(int, children)))

    assert peak_kilobytes(100_000) < peak_kilobytes(20_000) + 20_000


def test_the_doctor_sleeps_while_the_program_does(tmp_path: Path) -> None:
    with waiting(tmp_path / "listing", "uploads") as recorder:
        before = status_field(recorder.pid, "voluntary_ctxt_switches")
        started = time.monotonic()
        time.sleep(0.7)
        naps = status_field(recorder.pid, "voluntary_ctxt_switches") - before
        assert 0 < naps < 30 * (time.monotonic() - started)


def test_each_child_and_each_exec_is_a_process() -> None:
    calls = record(sys.executable, LOADER, "forking", LIBRARIES / "libdoctor-mock_driver.so")
    marks = sorted((call.process, call.words[0]) for call in calls.of("glClearStencil"))
    assert marks == [(0, 1), (0, 3), (1, 2), (2, 1)]
    assert {note.process for note in calls.of("DriverNote")} == {0, 1, 2}


def test_processes_side_by_side() -> None:
    calls = record("sh", "-c", 'for n in 1 2 3; do "$0" ends 100 & done; wait', SUBJECTS)
    assert sorted(call.process for call in calls.of("glClearStencil")) == [0, 1, 2]


@pytest.mark.parametrize("can_open_descriptors", [True, False])
def test_a_daemon_that_closes_everything(can_open_descriptors: bool) -> None:
    calls = record(SUBJECTS, "daemon_like", "1" if can_open_descriptors else "twin")
    assert (len(calls.of("glBufferData")), calls.marks) == (10_000, [1])


@pytest.mark.skipif(os.getuid() != 0, reason="only root can become another user")
def test_a_process_that_drops_its_privileges() -> None:
    assert len(record(SUBJECTS, "another_user").of("eglBindAPI")) == 1000


@pytest.mark.parametrize("arguments", ["255", "twin 255", "twin 0", "twin 1"])
def test_a_stray_write_to_the_ring_is_noticed(arguments: str) -> None:
    calls = record(SUBJECTS, "scribbles", *arguments.split(), may_fail=True)
    assert (calls.stdout, calls.exit_status, calls.has_lost_records) == ("done\n", 0, True)


def test_a_program_without_egl_has_no_records_and_no_file_is_made(tmp_path: Path) -> None:
    calls = record("ls", "-A", tmp_path, env={"TMPDIR": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)})
    assert (calls.records, calls.stdout, calls.stderr) == ([], "", "")


def test_a_command_that_cannot_start(tmp_path: Path) -> None:
    message = run(RECORDER, tmp_path / "listing", "no-such-program", status=2).stderr
    assert message == "cannot run 'no-such-program': No such file or directory\n"
