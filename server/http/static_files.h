#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "server/http/http.h"

namespace ostraca {

// The workbench's files. They hold nothing of any archive, so they need no token, and a link from
// another site may lead to them.
class StaticFiles {
 public:
  // Reads all that is below the folder, so that no request ever names a file.
  explicit StaticFiles(const std::filesystem::path& folder);

  // None if the request is for something else.
  [[nodiscard]] std::optional<HttpResponse> Answer(const HttpHead& head) const;

 private:
  std::map<std::string, HttpResponse> by_path_;
};

}  // namespace ostraca
