#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ostraca {

// Records are small and cannot be made again; derived data is large and can.
enum class Family { kRecords, kDerived };

struct Edit {
  Family family;
  std::string key;
  std::optional<std::string> value;  // None deletes.
};

// RocksDB, set up so that what was committed outlasts a power cut. Safe to use from several
// threads. Everything throws kStorage.
class Database {
 public:
  enum class Mode {
    kCreate,
    kWrite,  // The caller keeps other writers out.
    kRead,   // Sees the database as it was when opened, even while another process writes.
  };

  Database(const std::filesystem::path& folder, Mode mode);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  [[nodiscard]] std::optional<std::string> Get(Family family, std::string_view key) const;

  // Visits the records whose keys start with `prefix`, in order, from the one that
  // goes on with `from`, for as long as `visit` returns true. It gets the rest of the key.
  using Visit = std::function<bool(std::string_view rest, std::string_view value)>;
  void Scan(const std::string& prefix, const Visit& visit, std::string_view from = {}) const;

  [[nodiscard]] std::vector<std::string> Keys(Family family, const std::string& prefix) const;

  // All of the edits or none, in order, and on disk when it returns.
  void Commit(const std::vector<Edit>& edits);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace ostraca
