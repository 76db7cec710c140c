"""Writes by the CPU that come at the wrong time."""

from harness.doctor import examine
from twins import mentions, only_in_patient


def test_partial_update_unless_orphaned() -> None:
    finding = only_in_patient("buffer-update-in-pass", "buffer_update_in_pass 5", "glBufferSubData")
    assert mentions(finding, "'positions'", "32 bytes of its 128 bytes"), finding


def test_map_unless_unsynchronized() -> None:
    finding = only_in_patient("buffer-update-in-pass", "buffer_map_in_pass 5", "glMapBufferRange")
    assert mentions(finding, "'positions'", "32 bytes of its 128 bytes"), finding


def test_whole_update_is_free_on_mesa() -> None:
    assert examine("whole_buffer_update_in_pass 5", "--gpu generic").findings("buffer-update-in-pass")
    assert not examine("whole_buffer_update_in_pass 5", "--gpu panfrost").findings("buffer-update-in-pass")


def test_texture_update_after_a_draw() -> None:
    finding = only_in_patient("texture-update-in-pass", "texture_update_in_pass", "glTexSubImage2D")
    assert mentions(finding, "'glyphs'", "8x8 of its 64x64"), finding


def test_texture_upload_that_nothing_reads() -> None:
    finding = only_in_patient("wasted-upload", "wasted_upload", "glTexSubImage2D")
    assert mentions(finding, "'video'", "65.5 kB"), finding


def test_buffer_upload_that_nothing_reads() -> None:
    finding = only_in_patient("wasted-upload", "wasted_buffer_upload", "glBufferSubData")
    assert mentions(finding, "'positions'", "20.0 kB"), finding
