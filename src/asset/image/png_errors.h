#pragma once

#include <csetjmp>
#include <cstdio>

#include <png.h>

namespace kachel {

/// Keeps libpng off standard error, and turns its errors into return values. Its address is libpng's error pointer.
class PngErrors {
public:
    [[noreturn]] static void on_error(png_structp png, png_const_charp message) {
        auto& self = *static_cast<PngErrors*>(png_get_error_ptr(png));
        std::snprintf(self.message_, sizeof self.message_, "%s", message);
        png_longjmp(png, 1);
    }
    static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    /// Whether `calls` ran to its end. libpng leaves it by `longjmp`, so it must own nothing with a destructor.
    template <class Calls>
    static bool attempt(png_structp png, Calls calls) {
        if (setjmp(png_jmpbuf(png))) return false;
        calls();
        return true;
    }

    const char* message() const { return message_; }

private:
    char message_[200] = "";
};

}  // namespace kachel
