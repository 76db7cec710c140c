"""A program cannot tell that the layer is there, and the records are true under races and faults."""

import sys

from harness.records import LIBRARIES, LOADER, SUBJECTS, record, record_unchanged

MOCK = LIBRARIES / "libdoctor-mock_driver.so"


def test_errors_messages_and_pictures_are_unchanged() -> None:
    calls = record_unchanged(SUBJECTS, "mistakes")
    for seen in ("GL 0", "GL 500", "GL 501", "GL 502", "EGL 3000", "EGL 3004", "with program", "picture"):
        assert seen in calls.stdout
    # Each call has its own error, though the program is told only the first.
    assert {call.error for call in calls.of("glViewport")} == {0x501}
    assert {call.error for call in calls.of("glDrawArrays")} == {0}
    assert not calls.of("glGetIntegerv")


def test_errors_stay_with_their_context() -> None:
    assert record_unchanged(SUBJECTS, "errors_of_two_contexts").stdout == "0\n500\n"


def test_the_error_of_an_unknown_function_is_not_blamed_on_the_next_call() -> None:
    calls = record_unchanged(SUBJECTS, "desktop_function")
    assert (calls.stdout, calls.only("glClearStencil").error) == ("502\n", 0)


def test_errno_is_unchanged() -> None:
    assert record(SUBJECTS, "keeps_errno").stdout == "0\n"


def test_a_debug_callback_may_throw() -> None:
    assert record_unchanged(SUBJECTS, "throwing_callback").marks == [1]


def test_a_lost_context() -> None:
    assert record_unchanged(sys.executable, LOADER, "lost", MOCK).only("glUseProgram").error == 0x507


def test_records_are_in_the_order_of_effects_and_no_thread_waits_for_another() -> None:
    calls = record(sys.executable, LOADER, "racing", MOCK)
    order = [(call.thread, call.name) for call in calls.records if not call.name.endswith("Note")]
    assert order[2:] == [
        (2, "glDeleteTextures"),
        (1, "glGenTextures"),
        (1, "glClearStencil"),
        (2, "glFinish"),
        (2, "eglMakeCurrent"),
        (1, "eglMakeCurrent"),
    ]
    assert calls.only("glDeleteTextures").values() == [1]
