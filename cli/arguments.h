#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/surface.h"
#include "io/source.h"
#include "matching/pattern/options.h"
#include "query/surface/options.h"
#include "store/curation/decisions.h"
#include "store/upkeep/backup.h"
#include "synthetic/sherd_dataset.h"

namespace ostraca {

enum class Style { kTable, kJson, kCsv };

// The command line. Each command reads the members that it has options for.
struct Arguments {
  std::vector<std::string> words;  // As they were typed.
  std::string command;             // Such as "identify" or "design add".
  std::filesystem::path archive;
  int threads = 1;
  Style style = Style::kTable;

  std::vector<std::string> names;  // The ids or paths that follow the command.
  ScanOptions settings;
  std::optional<std::filesystem::path> out;
  std::string prefix;
  bool replace = false;
  bool not_held = false;
  bool dry_run = false;
  bool flip = false;
  bool all = false;
  std::vector<std::vector<double>> polygon;
  std::vector<std::string> among;
  SearchOptions search;
  std::vector<FilePoint> at;
  double radius = 0;
  std::optional<std::filesystem::path> vertices;
  bool others = false;
  bool analysis = false;
  SimilarOptions similar;
  CollectionOptions simulation;
  int reliefs = 3;
  bool serve = false;
  std::optional<std::filesystem::path> labels;
  std::optional<std::filesystem::path> masks;
  std::optional<std::filesystem::path> from;
  std::optional<int> steps;
  bool shipped = false;

  std::vector<std::string> where;
  std::string id_column;
  bool of_designs = false;
  std::vector<std::string> open_columns;
  bool ahead = false;
  bool waiting = false;
  DecisionStatus ruling = DecisionStatus::kConfirmed;
  Relation relation = Relation::kDesign;
  std::optional<Placement> pose;
  std::string by;
  std::string note;
  bool standing = false;
  bool release = false;

  std::optional<std::filesystem::path> settings_file;
  std::optional<std::string> address;
  std::optional<int> port;
  std::vector<std::string> watch;
  std::vector<std::string> watch_designs;
  BackupOptions backup;
  RestoreOptions restore;
  std::uint64_t report = 0;
  bool may_edit = false;
};

// The arguments, or the exit status if there is nothing to run: help or wrong usage was printed.
[[nodiscard]] std::variant<Arguments, int> ParseArguments(std::vector<std::string> words);

// The part of the manual page that lists the commands and their options.
[[nodiscard]] std::string ManualOfCommands();

}  // namespace ostraca
