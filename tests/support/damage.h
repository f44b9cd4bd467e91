#pragma once

#include <filesystem>

#include "base/json.h"

namespace ostraca {

// Flips one bit, at a share `where` of the way through the file. Doing it again undoes it.
void Flip(const std::filesystem::path& file, double where);

// What a Restocked archive lists and finds.
[[nodiscard]] Json Answers(const std::filesystem::path& root);

}  // namespace ostraca
