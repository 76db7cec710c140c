"""Pictures that OpenGL ES or EGL leave undefined."""

from harness.program import BUILD
from twins import mentions, only_in_patient

PARTIAL_UPDATE = {"LD_PRELOAD": str(BUILD / "lib/libdoctor-partial-update.so")}


def test_clear_beyond_the_union_of_the_damage() -> None:
    finding = only_in_patient("draw-outside-damage", "clear_outside_damage", "glClear", env=PARTIAL_UPDATE)
    assert mentions(finding, "64x49 at (0, 0)", "32x64 at (0, 0) and 1 other"), finding
    assert finding["severity"] == "error"


def test_draw_that_misses_the_damage() -> None:
    finding = only_in_patient("draw-outside-damage", "draw_outside_damage", "glDrawArrays", env=PARTIAL_UPDATE)
    assert mentions(finding, "within 100x100 at (64, 0)"), finding


def test_barrier_with_the_wrong_bit() -> None:
    finding = only_in_patient("missing-barrier", "missing_vertex_barrier", "glDrawArrays")
    assert mentions(finding, "'points'", "GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT"), finding


def test_barrier_by_region_does_not_order_compute() -> None:
    finding = only_in_patient("missing-barrier", "missing_texture_barrier", "glDrawArrays")
    assert mentions(finding, "'computed'", "GL_TEXTURE_FETCH_BARRIER_BIT"), finding


def test_storage_needs_a_barrier_only_if_written() -> None:
    finding = only_in_patient("missing-barrier", "missing_storage_barrier", "glDispatchCompute")
    assert mentions(finding, "'points'", "GL_SHADER_STORAGE_BARRIER_BIT"), finding


def test_attached_level_within_the_sampled_ones() -> None:
    finding = only_in_patient("feedback-loop", "feedback_loop", "glDrawArrays")
    assert mentions(finding, "'chain'", "level 1"), finding


def test_framebuffer_of_another_context() -> None:
    finding = only_in_patient("foreign-container", "foreign_framebuffer", "glBindFramebuffer")
    assert mentions(finding, "framebuffer 1 'scene'"), finding


def test_vertex_array_of_another_context() -> None:
    finding = only_in_patient("foreign-container", "foreign_vertex_array", "glBindVertexArray")
    assert mentions(finding, "vertex array 1"), finding


def test_upload_after_the_fence() -> None:
    finding = only_in_patient("unfenced-share", "unfenced_share", "glDrawArrays")
    assert mentions(finding, "'photo'", "glTexSubImage2D"), finding


def test_update_of_all_of_a_shared_texture() -> None:
    finding = only_in_patient("unfenced-share", "unfenced_update", "glDrawArrays")
    assert mentions(finding, "'atlas'"), finding
    assert finding["count"] == 4
