#include "base/clock.h"

#include <fmt/chrono.h>

namespace ostraca {

std::string UtcText(std::time_t time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

}  // namespace ostraca
