#pragma once

#include <memory>

namespace ostraca {

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

// Owns a C library's handle: `Owned<TIFF, TIFFClose>`.
template <class Handle, auto kRelease>
using Owned = std::unique_ptr<Handle, Releaser<kRelease>>;

}  // namespace ostraca
