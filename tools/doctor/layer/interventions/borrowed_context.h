#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "layer/driver.h"

namespace kachel::doctor::layer {

GLint integer(GLenum name);
GLuint framebuffer_bound_to(GLenum target);

/// The program's current context, for the length of one intervention. The program sees none of its errors or debug
/// messages, and gets back what was changed.
class BorrowedContext {
public:
    BorrowedContext();
    ~BorrowedContext();
    BorrowedContext(const BorrowedContext&) = delete;
    BorrowedContext& operator=(const BorrowedContext&) = delete;

    /// Not without an OpenGL ES context, nor while pixel local storage is on: a clear or a read would destroy that.
    bool is_usable() const { return is_usable_; }
    /// 31 for OpenGL ES 3.1.
    int version() const { return version_; }
    bool has_extension(std::string_view name) const;
    /// Whether the calls since the last time all succeeded.
    bool had_no_errors() const;

    /// Run in reverse order at the end.
    void on_return(std::function<void()> undo) { undos_.push_back(std::move(undo)); }
    void disable(GLenum capability);
    /// `target` is `GL_DRAW_FRAMEBUFFER` or `GL_READ_FRAMEBUFFER`, which are one before OpenGL ES 3.0.
    void bind_framebuffer(GLenum target, GLuint name);

    /// From now on `make` also records its calls, as those of the edit with this index.
    void record_as(size_t edit) { edit_ = edit; }
    /// For `KACHEL_MAKE`.
    template <class... Parameters, class... Arguments>
    void make(Call call, Bytes payload, void (*function)(Parameters...), Arguments... arguments) const {
        if (!function) return;
        function(Parameters(arguments)...);
        if (!edit_) return;
        const uint64_t words[] = {to_word(Parameters(arguments))..., *edit_};
        write_record(call, words, payload);
    }

private:
    int version_ = 0;
    std::string_view extensions_;
    bool is_usable_ = false;
    std::optional<uint64_t> edit_;
    std::vector<std::function<void()>> undos_;
};

/// Makes a call that is recorded if it is part of an edit.
#define KACHEL_MAKE(context, name, ...) KACHEL_MAKE_WITH(context, Bytes(), name, __VA_ARGS__)
#define KACHEL_MAKE_WITH(context, payload, name, ...) \
    (context).make(Call::name, payload, KACHEL_REAL(name), __VA_ARGS__)

}  // namespace kachel::doctor::layer
