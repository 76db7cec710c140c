#pragma once

// The types, constants and declarations of every call that the doctor follows.
#define EGL_NO_PLATFORM_SPECIFIC_TYPES
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GLES3/gl32.h>
// Need the types of the headers above.
#include <EGL/eglext.h>
#include <GLES2/gl2ext.h>
