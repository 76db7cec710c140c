"""Prints the extensions of the OpenGL ES driver that the environment selects."""

import os
from ctypes import CDLL, c_char_p, c_int, c_void_p

EGL_CONTEXT_MAJOR_VERSION = 0x3098
EGL_NONE = 0x3038
GL_EXTENSIONS = 0x1F03

os.environ["EGL_PLATFORM"] = "surfaceless"
egl, gles = CDLL("libEGL.so.1"), CDLL("libGLESv2.so.2")
egl.eglGetDisplay.restype = egl.eglCreateContext.restype = c_void_p
gles.glGetString.restype = c_char_p

display = c_void_p(egl.eglGetDisplay(None))
assert egl.eglInitialize(display, None, None)
context = c_void_p(egl.eglCreateContext(display, None, None, (c_int * 3)(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE)))
assert egl.eglMakeCurrent(display, None, None, context)
print(gles.glGetString(GL_EXTENSIONS).decode())
