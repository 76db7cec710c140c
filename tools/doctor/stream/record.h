#pragma once

#include <cstring>
#include <string_view>
#include <type_traits>

#include "kachel/base/span.h"
#include "stream/call.h"

namespace kachel::doctor {

/// Longer payloads are cut short.
inline constexpr size_t kMaxPayloadBytes = 1 << 20;
/// Up to this size, what is written to any buffer is a payload. Beyond it, only what is written to an index buffer.
inline constexpr size_t kSmallBufferBytes = 1 << 10;

/// Integers are extended by their sign, pointers are their addresses, and floats are their 32 bits.
template <class T>
uint64_t to_word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<uintptr_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        const auto narrow = float(value);
        uint32_t bits = 0;
        std::memcpy(&bits, &narrow, sizeof bits);
        return bits;
    } else {
        return uint64_t(value);
    }
}

/// One call, written after it returned. In memory it is followed by `word_count` words, which are its arguments and
/// then any result, and by the payload, padded to a whole word. A process's records are in the order of their effects.
///
/// | Calls                                                              | Payload                                    |
/// |--------------------------------------------------------------------|--------------------------------------------|
/// | `glGen*` and `glDelete*` with arrays                               | the names                                  |
/// | `glDrawBuffers`, `glInvalidate*`, `glDiscardFramebufferEXT`        | the enums                                  |
/// | `glUniform1iv`, `glProgramUniform1iv`, `glClearBuffer*v`           | the values                                 |
/// | `glTexParameter*v`, `glSamplerParameter*v`                         | the first value                            |
/// | `glGetSynciv`, `glGetQueryObject*`, `eglQuerySurface`              | the first 4 bytes returned                 |
/// | labels, debug groups, markers and `glDebugMessageInsert`           | the text                                   |
/// | `glShaderSource`, `glCreateShaderProgramv`                         | the strings, joined                        |
/// | `glBufferData`, `glBufferSubData`, `glBufferStorageEXT`            | the data; see `kSmallBufferBytes`          |
/// | `glEGLImageTarget*`, if the driver can say                         | the width, height and internal format      |
/// | `glMultiDraw*` that are not indirect                               | the counts                                 |
/// | `eglSetDamageRegionKHR`, `eglSwapBuffersWithDamage*`               | the rectangles                             |
///
/// A call that failed has no payload, except the enums of an invalidate.
struct Record {
    Call call;
    uint16_t error;  ///< What `glGetError` said of this call alone. EGL's failures show in their results.
    uint8_t word_count;
    bool is_inserted;  ///< The doctor made this call, to try a fix.
    uint32_t thread;
    uint32_t payload_size;
    uint64_t site;  ///< The address that the call returned to.

    /// 0 past the last.
    uint64_t word(int index) const { return index < word_count ? words()[index] : 0; }
    uint32_t u32(int index) const { return uint32_t(word(index)); }
    int32_t i32(int index) const { return int32_t(word(index)); }
    float f32(int index) const {
        const uint32_t bits = u32(index);
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
    uint64_t result() const { return word_count == 0 ? 0 : words()[word_count - 1]; }

    template <class T>
    Span<const T> payload() const {
        return {reinterpret_cast<const T*>(words() + word_count), payload_size / sizeof(T)};
    }
    std::string_view text() const { return {payload<char>().data(), payload_size}; }

    static constexpr size_t size_of(size_t words, size_t payload_bytes) {
        return sizeof(Record) + 8 * words + (payload_bytes + 7) / 8 * 8;
    }
    size_t size() const { return size_of(word_count, payload_size); }
    const uint64_t* words() const { return reinterpret_cast<const uint64_t*>(this + 1); }
};
static_assert(sizeof(Record) == 24);

/// Takes the records of one process. An ordinal counts, from 0, those that are neither notes nor inserted.
class RecordSink {
public:
    virtual ~RecordSink() = default;
    /// The record is valid until this returns.
    virtual void take(const Record& record) = 0;
};

}  // namespace kachel::doctor
