#pragma once

#include <string>

namespace CLI {
class App;
}

namespace ostraca {

// The sections OPTIONS and COMMANDS of a manual page, with the same words as --help.
[[nodiscard]] std::string FormatRoff(const CLI::App& program);

}  // namespace ostraca
