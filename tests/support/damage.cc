#include "tests/support/damage.h"

#include "base/files.h"
#include "service/search.h"
#include "service/similar.h"
#include "tests/support/scratch.h"

namespace ostraca {

namespace fs = std::filesystem;

void Flip(const fs::path& file, double where) {
  Bytes bytes = ReadFile(file);
  bytes.at(static_cast<std::size_t>(where * static_cast<double>(bytes.size()))) ^= 0x10U;
  WriteFile(file, bytes);
}

Json Answers(const fs::path& root) {
  const Context context(root, Archive::Access::kRead, AllCores());
  return {ListObjects(context), Identify(context, {{"s1"}, {.top = 1}, {"d1"}}),
          FindSimilar(context, {.subject = {"r0"},
                                .at = {{12, 12, 0}},
                                .radius = 8,
                                .options = {.top = 1},
                                .within = {"r0"}})};
}

}  // namespace ostraca
