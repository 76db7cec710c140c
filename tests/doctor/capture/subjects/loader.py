"""loader.py WAY [LIBRARY]: finds OpenGL ES in one way or another, and marks its progress with glClearStencil."""

import ctypes
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import CDLL, CFUNCTYPE, byref, c_int, c_void_p
from typing import Any

EGL_NONE = 0x3038
Finder = Callable[[str], Any]
Mark = CFUNCTYPE(None, c_int)


def call(function: Any, *arguments: Any) -> Any:
    """Every number is as wide as a pointer."""
    function.restype = c_void_p
    return function(*(c_void_p(value) if isinstance(value, int) else value for value in arguments))


def make_context(find: Finder, api: int = 0x30A0) -> Callable[[], Any]:
    """Returns what makes it current again."""
    display = call(find("eglGetPlatformDisplay"), 0x31DD, 0, 0)
    call(find("eglInitialize"), display, 0, 0)
    call(find("eglBindAPI"), api)
    context = call(find("eglCreateContext"), display, 0, 0, (c_int * 3)(0x3098, 2, EGL_NONE))
    assert context

    def make_current() -> Any:
        return call(find("eglMakeCurrent"), display, 0, 0, context)

    make_current()
    return make_current


def proc_address(egl: CDLL, name: str) -> int:
    return int(call(egl.eglGetProcAddress, name.encode()))


def by_handle() -> None:
    make_context(CDLL("libEGL.so.1").__getitem__)
    CDLL("libGLESv2.so.2").glClearStencil(1)


def by_proc_address(path: str = "libEGL.so.1") -> None:
    egl = CDLL(os.environ.get("KACHEL_EGL_LIBRARY", path))
    make_context(lambda name: CFUNCTYPE(None)(proc_address(egl, name)))
    Mark(proc_address(egl, "glClearStencil"))(1)


def by_global_scope() -> None:
    CDLL("libEGL.so.1", ctypes.RTLD_GLOBAL)
    CDLL("libGLESv2.so.2", ctypes.RTLD_GLOBAL)
    make_context(CDLL(None).__getitem__)
    CDLL(None).glClearStencil(1)


def by_plugin(path: str) -> None:
    make_context(CDLL("libEGL.so.1").__getitem__)
    CDLL(path).mark(1)


def by_epoxy() -> None:
    epoxy = CDLL("libepoxy.so.0")
    egl = CDLL("libEGL.so.1")
    # Epoxy asks a display what it offers, so the first function cannot come from it.
    make_context(
        lambda name: egl[name] if name == "eglGetPlatformDisplay" else CFUNCTYPE(None).in_dll(epoxy, f"epoxy_{name}")
    )
    Mark.in_dll(epoxy, "epoxy_glClearStencil")(1)


def by_sdl() -> None:
    sdl = CDLL("libSDL2-2.0.so.0")
    video, profile, es, major_version, opengl_window = 0x20, 21, 4, 17, 2
    assert sdl.SDL_Init(video) == 0
    sdl.SDL_GL_SetAttribute(profile, es)
    sdl.SDL_GL_SetAttribute(major_version, 3)
    window = call(sdl.SDL_CreateWindow, b"", 0, 0, 64, 48, opengl_window)
    assert call(sdl.SDL_GL_CreateContext, window)
    mark = Mark(call(sdl.SDL_GL_GetProcAddress, b"glClearStencil"))
    mark(1)
    call(sdl.SDL_SetWindowSize, window, 100, 70)
    sdl.SDL_Delay(200)
    CDLL("libGLESv2.so.2").glViewport(0, 0, 100, 70)
    call(sdl.SDL_GL_SwapWindow, window)
    sdl.SDL_Quit()


def reloading() -> None:
    make_context(CDLL("libEGL.so.1").__getitem__)
    for value in range(8):
        gles = CDLL("libGLESv2.so.2")
        gles.glClearStencil(value)
        call(CDLL(None).dlclose, gles._handle)


def replacing(*plugins: str) -> None:
    make_context(CDLL("libEGL.so.1").__getitem__)
    CDLL("libGLESv2.so.2")
    for path in plugins:
        plugin = CDLL(path)
        plugin.finish()
        print(ctypes.cast(plugin.finish, c_void_p).value)
        call(CDLL(None).dlclose, plugin._handle)


def asking(plugin: str) -> None:
    def show(library: CDLL) -> None:
        print([hasattr(library, name) for name in ("glClear", "glDrawMeshTasksNV", "eglInitialize", "glNothing")])

    show(CDLL(None))
    can_find = CDLL(plugin).can_find
    print([can_find(name) for name in (b"glClear", b"glDrawMeshTasksNV", b"eglInitialize", b"mark")])
    show(CDLL(None))
    show(CDLL("libGLESv2.so.2", ctypes.RTLD_GLOBAL))
    show(CDLL(None))
    print(call(CDLL("libEGL.so.1").eglGetProcAddress, b"eglCompositorSetSizeEXT"))


def desktop() -> None:
    egl = CDLL("libEGL.so.1")
    mark = Mark(proc_address(egl, "glClearStencil"))
    back_to_es = make_context(egl.__getitem__)
    mark(1)
    make_context(egl.__getitem__, api=0x30A2)
    mark(2)
    value = c_int()
    CDLL("libGLESv2.so.2").glGetIntegerv(0x0B91, byref(value))
    print(value.value)
    back_to_es()
    mark(3)


def two_drivers(path: str) -> None:
    mock = CDLL(path)
    back_to_real = make_context(CDLL("libEGL.so.1").__getitem__)
    real_mark = CDLL("libGLESv2.so.2").glClearStencil
    call(mock.eglMakeCurrent, 1, 0, 0, 1)
    mock.glClearStencil(1)
    Mark(proc_address(mock, "glClearStencil"))(2)
    back_to_real()
    real_mark(3)


def lost(path: str) -> None:
    mock = CDLL(path)
    call(mock.eglMakeCurrent, 1, 0, 0, 1)
    mock.glLinkProgram(1)
    mock.lose_context()
    mock.glUseProgram(1)
    print(mock.glGetError(), mock.glGetError())


def racing(path: str) -> None:
    """Each time, the main thread overtakes a call that is still in the driver."""
    mock = CDLL(path)
    name = c_int(1)
    with ThreadPoolExecutor(1) as other:

        def overtake(slow: Callable[[], Any], fast: Callable[[], Any]) -> None:
            mock.hold()
            held = other.submit(slow)
            mock.wait_until_held()
            fast()
            mock.let_go()
            held.result()

        call(mock.eglMakeCurrent, 1, 0, 0, 1)
        other.submit(call, mock.eglMakeCurrent, 1, 0, 0, 2).result()
        overtake(lambda: mock.glDeleteTextures(1, byref(name)), lambda: mock.glGenTextures(1, byref(name)))
        overtake(mock.glFinish, lambda: mock.glClearStencil(1))
        overtake(lambda: call(mock.eglMakeCurrent, 1, 0, 0, 0), lambda: call(mock.eglMakeCurrent, 1, 0, 0, 2))


def forking(path: str) -> None:
    mock = CDLL(path)
    call(mock.eglMakeCurrent, 1, 0, 0, 1)
    mock.glClearStencil(1)
    if os.fork() == 0:
        call(mock.eglMakeCurrent, 1, 0, 0, 1)
        mock.glClearStencil(2)
        os._exit(0)
    os.wait()
    mock.glClearStencil(3)
    os.execv(sys.executable, [sys.executable, __file__, "by_handle"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
