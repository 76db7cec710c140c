"""States and orders that keep hidden fragments from being skipped."""

from harness.doctor import examine
from twins import mentions, only_in_patient


def test_prepass_by_each_vendors_limit() -> None:
    finding = only_in_patient("depth-prepass", "depth_prepass", "glDrawElements")
    assert mentions(finding, "10 draws (3840 vertices)"), finding
    assert not examine("depth_prepass", "--gpu panfrost").findings("depth-prepass")


def test_discard_before_plain_draws() -> None:
    finding = only_in_patient("opaque-discard", "opaque_discard", "glDrawElements")
    assert mentions(finding, "2 of 5 opaque draws", "3 plain"), finding


def test_depth_from_the_shader() -> None:
    finding = only_in_patient("shader-depth", "shader_depth", "glDrawElements")
    assert mentions(finding, "2 draws (768 vertices)"), finding


def test_reversed_comparison() -> None:
    finding = only_in_patient("lrz-lost", "lrz_lost_to_direction", "glDrawElements")
    assert mentions(finding, "reverses", "3 draws"), finding
    assert examine("lrz_lost_to_direction", "--gpu v3d").findings("lrz-lost")
    assert not examine("lrz_lost_to_direction", "--gpu panfrost").findings("lrz-lost")


def test_depth_written_with_no_comparison() -> None:
    finding = only_in_patient("lrz-lost", "lrz_lost_to_always", "glDrawElements")
    assert mentions(finding, "GL_ALWAYS", "3 draws"), finding


def test_a_region_may_be_reset_by_a_quad() -> None:
    only_in_patient("lrz-lost", "region_reset", "glDrawArrays")


def test_depth_written_while_blending() -> None:
    finding = only_in_patient("lrz-lost", "lrz_lost_to_blending", "glDrawElements")
    assert mentions(finding, "blends and writes depth", "3 draws"), finding
    on_mali = examine("lrz_lost_to_blending", "--gpu panfrost").rules
    assert on_mali & {"lrz-lost", "opaque-after-blended"} == {"opaque-after-blended"}


def test_stencil_writes_leave_lrz_empty() -> None:
    finding = only_in_patient("lrz-unused", "lrz_unused", "glDrawElements")
    assert mentions(finding, "12 of 12", "stencil"), finding


def test_opaque_after_blended() -> None:
    finding = only_in_patient("opaque-after-blended", "opaque_after_blended", "glDrawElements")
    assert mentions(finding, "3 draws (1152 vertices)"), finding


def test_blending_with_an_alpha_of_one() -> None:
    finding = only_in_patient("needless-blending", "needless_blending", "glDrawElements")
    assert mentions(finding, "alpha is always 1", "2 draws"), finding
