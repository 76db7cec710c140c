#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kachel/base/span.h"

namespace kachel {

/// Bytes, and whatever keeps them alive: a vector, a shared image, a mapped file.
struct Blob {
    template <class T>
    static Blob owning(std::vector<T> elements) {
        auto shared = std::make_shared<const std::vector<T>>(std::move(elements));
        return {as_bytes(*shared), shared};
    }

    Bytes bytes;
    std::shared_ptr<const void> owner;  ///< Null for static data.
};

/// Where a resource's contents come from. The device keeps the source and not a copy of the bytes, so a callback
/// costs no memory between uploads.
class Source {
public:
    Source() = default;
    Source(Blob blob) : fetch_([blob = std::move(blob)] { return blob; }) {}
    template <class T>
    Source(std::vector<T> elements) : Source(Blob::owning(std::move(elements))) {}
    /// `fetch` must give the same bytes each time.
    explicit Source(std::function<Blob()> fetch) : fetch_(std::move(fetch)) {}

    explicit operator bool() const { return bool(fetch_); }
    Blob fetch() const { return fetch_ ? fetch_() : Blob(); }

private:
    std::function<Blob()> fetch_;
};

}  // namespace kachel
