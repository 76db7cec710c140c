"""Geometry that is submitted or laid out badly."""

from harness.doctor import examine
from twins import mentions, only_in_patient


def test_many_tiny_draws_make_one_finding() -> None:
    finding = only_in_patient("tiny-draws", "tiny_draws", "glDrawElements")
    assert mentions(finding, "6 vertices", "299 draws"), finding


def test_copies_with_the_same_textures() -> None:
    finding = only_in_patient("repeated-draws", "repeated_draws", "glDrawElements")
    assert mentions(finding, "24 vertices 40 times"), finding


def test_indices_that_skip_most_of_their_range() -> None:
    finding = only_in_patient("sparse-indices", "sparse_indices", "glDrawElements")
    assert mentions(finding, "'indices'", "121 of the 961"), finding
    assert not examine("sparse_indices", "--gpu freedreno").findings("sparse-indices")


def test_scattered_triangles() -> None:
    finding = only_in_patient("vertex-cache-misses", "vertex_cache_misses", "glDrawElements")
    assert mentions(finding, "'indices'", "33%", "225 vertices are shaded 784 times"), finding


def test_vertices_in_client_memory() -> None:
    finding = only_in_patient("client-arrays", "client_arrays", "glDrawElements")
    assert mentions(finding, "attribute 0", "1 draw (384 vertices)"), finding


def test_stride_of_three_shorts() -> None:
    finding = only_in_patient("unaligned-vertices", "unaligned_vertices", "glDrawElements")
    assert mentions(finding, "'positions'", "stride of 6"), finding


def test_geometry_is_counted_by_pass() -> None:
    finding = only_in_patient("geometry-overflow", "geometry_overflow 1", "glDrawArrays")
    assert mentions(finding, "'terrain'", "6.3 million vertices in 2 draws"), finding
