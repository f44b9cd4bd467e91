#include "server/http/static_files.h"

#include "base/files.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// Its scripts are its own files alone, and it can reach no other server. The widgets set styles.
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse ResponseWith(const fs::path& file) {
  const std::map<fs::path, std::string> types{{".html", "text/html; charset=utf-8"},
                                              {".js", "text/javascript; charset=utf-8"},
                                              {".css", "text/css; charset=utf-8"},
                                              {".svg", "image/svg+xml"}};
  const auto type = types.find(file.extension());
  // The names of the assets change with their contents.
  const bool is_asset = file.parent_path().filename() == "assets";
  return {200,
          std::string(AsText(ReadFile(file))),
          {{"Content-Type", type == types.end() ? "text/plain; charset=utf-8" : type->second},
           {"Cache-Control", is_asset ? "max-age=31536000, immutable" : "no-store"},
           {"Content-Security-Policy", kPolicy},
           {"Referrer-Policy", "same-origin"}}};
}

}  // namespace

StaticFiles::StaticFiles(const fs::path& folder) {
  if (!fs::exists(folder / "index.html")) return;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(file))
      by_path_.emplace("/" + file.lexically_relative(folder).string(), ResponseWith(file));
  }
  by_path_.emplace("/", by_path_.at("/index.html"));
}

std::optional<HttpResponse> StaticFiles::Answer(const HttpHead& head) const {
  const auto found = by_path_.find(head.path);
  if (head.method != "GET" || found == by_path_.end()) return std::nullopt;
  return found->second;
}

}  // namespace ostraca
