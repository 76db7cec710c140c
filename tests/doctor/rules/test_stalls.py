"""Calls that make the CPU wait for the GPU."""

from twins import mentions, only_in_patient


def test_finish_counts_only_if_drawing_goes_on() -> None:
    finding = only_in_patient("mid-frame-finish", "mid_frame_finish", "glFinish")
    assert mentions(finding, "glFinish waits"), finding
    assert finding["severity"] == "warning"
    assert finding["count"] == 3


def test_read_back_into_client_memory() -> None:
    finding = only_in_patient("mid-frame-read-back", "mid_frame_read_back", "glReadPixels")
    assert mentions(finding, "4x2 pixels"), finding


def test_wait_for_a_fence_of_the_same_frame() -> None:
    finding = only_in_patient("mid-frame-fence-wait", "mid_frame_fence_wait", "glClientWaitSync")
    assert mentions(finding, "waits for a fence"), finding


def test_result_of_a_query_of_the_same_frame() -> None:
    finding = only_in_patient("mid-frame-query", "mid_frame_query", "glGetQueryObjectuiv")
    assert mentions(finding, "query 2"), finding


def test_map_before_the_fence() -> None:
    finding = only_in_patient("early-map", "early_map", "glMapBufferRange")
    assert mentions(finding, "'pixels'", "4.1 kB"), finding
