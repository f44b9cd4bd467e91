#include "base/version.h"

namespace ostraca {

std::string_view ProgramVersion() { return OSTRACA_VERSION; }

}  // namespace ostraca
