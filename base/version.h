#pragma once

#include <string_view>

namespace ostraca {

[[nodiscard]] std::string_view ProgramVersion();

}  // namespace ostraca
