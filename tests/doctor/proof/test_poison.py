"""--poison makes a wrong invalidate show, and nothing else."""

from harness.doctor import doctor, examine, on_driver
from harness.program import Environment, Words
from replays import notes, record

ALL = 16 * 16


def pictures(patient: str, options: str = "") -> list[str]:
    lines = [line for line in examine(patient, options).stdout.splitlines() if line.startswith("picture ")]
    assert len(lines) == 4
    return lines


def counts(patient: str, options: str, env: Environment | None = None, through: Words = ()) -> dict[str, int]:
    """The pixels that changed in each of the patient's cases."""
    lines = [line.split() for line in examine(patient, options, env, through).stdout.splitlines()]
    return {words[1]: int(words[2]) for words in lines if words[:1] == ["count"]}


def test_exposes_a_wrong_invalidate_that_the_driver_forgives() -> None:
    forgiven = pictures("invalidated_scene")
    assert forgiven == pictures("invalidated_scene twin")
    assert not set(forgiven) & set(pictures("invalidated_scene", "--poison"))


def test_leaves_a_right_invalidate_alone() -> None:
    assert pictures("invalidated_scene twin", "--poison") == pictures("invalidated_scene twin")


def test_reaches_exactly_what_was_invalidated() -> None:
    whole = "srgb float signed unsigned multisampled depth stencil read-framebuffer undrawn window window-depth"
    masked = "masked masked-depth masked-stencil"
    halves = "stencil-beside-depth depth-beside-stencil color-beside-both"
    spared = f"{halves} beside-read-framebuffer beside-undrawn refused"
    expected = dict.fromkeys(f"{whole} {masked}".split(), ALL) | dict.fromkeys(spared.split(), 0) | {"rectangle": 4 * 5}
    assert counts("invalidated_contents", "") == dict.fromkeys(expected, 0)
    assert counts("invalidated_contents", "--poison") == expected
    assert counts("invalidated_contents", "--poison", through=on_driver("zink")) == expected


def test_follows_a_discard_in_opengl_es_2() -> None:
    found = counts("discarded_contents", "--poison", {"MESA_GLES_VERSION_OVERRIDE": "2.0"})
    assert found == {"version": 2, "color-beside-depth": 0, "window": ALL}


def test_keeps_state_errors_queries_and_transform_feedback() -> None:
    """The patient fails if any differs."""
    examine("state_around_invalidate", "--poison --report page.html")


def test_says_whether_a_recording_survives_it() -> None:
    assert "the picture of frame 0 changes" in notes(doctor("--poison", record("invalidated_scene")))
    assert "all 8 pictures are identical" in notes(doctor("--poison", record("invalidated_scene twin")))
