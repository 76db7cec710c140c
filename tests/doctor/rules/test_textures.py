"""Textures with a costly format, storage or filter."""

from twins import mentions, only_in_patient


def test_uncompressed_textures_make_one_finding() -> None:
    finding = only_in_patient("uncompressed-texture", "uncompressed_texture", "glTexStorage2D")
    assert mentions(finding, "'first'", "512x512", "2 such textures, with 2.1 MB"), finding


def test_what_a_shader_wrote_cannot_be_compressed() -> None:
    finding = only_in_patient("uncompressed-texture", "computed_texture", "glTexStorage2D")
    assert mentions(finding, "'photo'", "1.0 MB"), finding


def test_texture_drawn_small() -> None:
    finding = only_in_patient("missing-mipmaps", "shrunk_without_mipmaps", "glDrawArrays")
    assert mentions(finding, "'photo'", "512x512", "64x64"), finding


def test_texture_on_a_mesh() -> None:
    finding = only_in_patient("missing-mipmaps", "mesh_without_mipmaps", "glDrawElements")
    assert mentions(finding, "'photo'", "3D"), finding


def test_mipmaps_added_to_mutable_storage() -> None:
    finding = only_in_patient("mutable-texture", "mutable_mipmaps", "glTexImage2D")
    assert mentions(finding, "'photo'", "mipmaps"), finding


def test_storage_specified_in_each_frame() -> None:
    finding = only_in_patient("mutable-texture", "respecified_texture 5", "glTexImage2D")
    assert mentions(finding, "texture 1", "512x512"), finding


def test_anisotropy_above_four() -> None:
    finding = only_in_patient("heavy-anisotropy", "heavy_anisotropy", "glDrawArrays")
    assert mentions(finding, "'photo'", "anisotropy of 16"), finding
