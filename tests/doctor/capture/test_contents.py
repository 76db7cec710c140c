"""The records are as stream/record.h and stream/notes.h say."""

import shutil
import struct
from pathlib import Path

import pytest
from harness.program import run
from harness.records import SUBJECTS, record

INVALID_ENUM, INVALID_VALUE, INVALID_OPERATION = 0x500, 0x501, 0x502
RGBA, RGBA8 = 0x1908, 0x8058


def test_arguments_and_payloads() -> None:
    calls = record(SUBJECTS, "payloads")

    def payloads(name: str) -> list[bytes]:
        return [call.payload for call in calls.of(name)]

    assert calls.only("glViewport").words == [-3, 0, 1, 1]
    assert calls.only("glClearColor").words == list(struct.unpack("4I", struct.pack("4f", 0.25, 0, 0, -1)))
    assert calls.only("glGetSynciv").words[0] == calls.only("glFenceSync").words[2]

    assert calls.only("glGenBuffers").values() == calls.only("glDeleteBuffers").values() == [1, 2]
    assert payloads("glBufferData") == [b"\7" * size for size in (1024, 0, 0, 1024, 1025, 1 << 20, 0)]
    assert payloads("glBufferSubData") == [b"abc", b"abc"]
    assert payloads("glObjectLabel") == [b"mesh", b""]
    assert payloads("glPushDebugGroup") == [b"shadows"]
    assert payloads("glDebugMessageInsert") == [b"hi"]
    assert payloads("glShaderSource")[0] == b"one, two"
    assert [call.values("f") for call in calls.of("glClearBufferfv")] == [[0.5, 1, 2, 3], [0.5]]
    assert calls.only("glTexParameterfv").values("f") == [0.5]
    assert calls.only("glGetSynciv").values() == [0x9116]
    assert calls.only("eglQuerySurface").values() == [128]
    assert calls.only("glUniform1iv").values() == [3]
    assert calls.only("glMultiDrawArraysEXT").values() == [3, 6]

    failed = [(call.name, call.error, call.values()) for call in calls.records if call.error]
    assert failed == [("glDeleteTextures", INVALID_VALUE, []), ("glInvalidateFramebuffer", INVALID_ENUM, [0x8D00])]


def test_imported_images_are_measured() -> None:
    calls = record(SUBJECTS, "imports")
    texture, external = calls.of("glEGLImageTargetTexture2DOES")
    assert not external.payload
    for call in (texture, calls.only("glEGLImageTargetRenderbufferStorageOES")):
        assert call.values() in ([40, 30, RGBA], [40, 30, RGBA8])


def test_program_notes() -> None:
    calls = record(SUBJECTS, "programs")
    order = " ".join(call.name for call in calls.of("glLinkProgram", "glUseProgram", "ProgramNote"))
    assert order == (
        "glLinkProgram ProgramNote glUseProgram glUseProgram "  # Used first by another context of the share group.
        "glLinkProgram ProgramNote "  # Linked while in use.
        "glLinkProgram ProgramNote glUseProgram"
    )
    first, again, broken = calls.of("ProgramNote")
    assert (first.words[1], broken.words[1], broken.payload) == (1, 0, b"")
    assert calls.after(broken).error == INVALID_OPERATION
    assert first.payload == again.payload
    inputs = sorted(struct.iter_unpack("IIii", first.payload))
    vec3, sampler, image = 0x8B51, 0x8B5E, 0x904D
    assert inputs[0][:3] == (0, vec3, 2)
    bindings = [(kind, glsl_type, binding) for kind, glsl_type, _, binding in inputs[1:]]
    assert bindings == [(1, sampler, 4), (1, sampler, 5), (2, image, 1), (3, 0, 3), (4, 0, 2)]


def test_client_vertices_notes() -> None:
    calls = record(SUBJECTS, "client_vertices")
    notes = [(note.words, note.values("f"), calls.after(note).name) for note in calls.of("ClientVerticesNote")]
    assert notes == [([1], [2, 3, 4, 5, 6, 7], "glDrawArrays"), ([1], [6, 7, 0, 1, 2, 3, 2, 3], "glDrawElements")]


def test_driver_and_surface_notes() -> None:
    calls = record(SUBJECTS, "surfaces")
    assert " ".join(call.name for call in calls.records) == (
        "ModuleNote eglGetPlatformDisplay eglInitialize eglChooseConfig eglCreatePbufferSurface eglCreateContext "
        "eglMakeCurrent DriverNote SurfaceNote eglSwapBuffers eglCreatePbufferSurface "
        "eglMakeCurrent SurfaceNote SurfaceNote eglMakeCurrent eglDestroyContext eglTerminate"
    )
    driver = calls.only("DriverNote")
    assert driver.words == calls.only("eglCreateContext").words[-1:]
    _, version, extensions, egl_extensions = driver.payload.decode().split("\n")
    assert version.startswith("OpenGL ES 3")
    assert "GL_OES_depth24" in extensions
    assert "EGL_KHR_create_context" in egl_extensions
    large, small = (call.words[-1] for call in calls.of("eglCreatePbufferSurface"))
    notes = [note.words for note in calls.of("SurfaceNote")]
    assert [note[:3] for note in notes] == [[large, 256, 128], [large, 256, 128], [small, 8, 4]]
    assert notes[0][3:11] == [0, 8, 8, 8, 8, 24, 8, 0]


def test_source_lines(tmp_path: Path) -> None:
    program = Path(shutil.copy(SUBJECTS, tmp_path / "it's a $name; with spaces"))
    calls = record(program, "site")
    ((module, caller, file, line),) = calls.sites
    assert (module, Path(file).name, line) == (str(program.resolve()), "contents.cpp", calls.stdout.strip())
    assert caller.startswith("site")


@pytest.mark.parametrize(("strip", "caller"), [("--strip-debug", "site(patient::Kit&)"), ("--keep-symbol=_start", "")])
def test_a_stripped_program_names_no_wrong_caller(tmp_path: Path, strip: str, caller: str) -> None:
    run("strip", strip, "-o", tmp_path / "stripped", SUBJECTS)
    ((_, found, file, _),) = record(tmp_path / "stripped", "site").sites
    assert (found, file) == (caller, "")


def test_without_addr2line_only_the_module_is_known() -> None:
    calls = record(SUBJECTS, "site", through=("env", "PATH=/nowhere"))
    assert calls.sites == [[str(SUBJECTS.resolve()), "", "", "0"]]


def test_threads_keep_their_order_and_never_share_a_name() -> None:
    calls = record(SUBJECTS, "threads", "2000")
    marks: dict[int, list[int]] = {}
    alive: set[int] = set()
    for call in calls.records:
        if call.name == "glClearStencil":
            marks.setdefault(call.thread, []).append(call.words[0])
        elif call.name == "glCreateShader":
            assert call.words[1] not in alive
            alive.add(call.words[1])
        elif call.name == "glDeleteShader":
            alive.remove(call.words[0])
    assert list(marks.values()) == [list(range(2000))] * 4
