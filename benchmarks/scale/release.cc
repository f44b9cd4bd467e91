// The two programs take turns at each step, so that a change in the machine's load affects both.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "benchmarks/command.h"
#include "benchmarks/scale/measures.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

using Pair = std::array<double, 2>;  // Of the earlier program, and of this one.

struct Row {
  Pair values{};
  Pair right{};
  double count = 0;  // Of the searches.
};

// An archive for each of the two programs.
class Contest {
 public:
  explicit Contest(const fs::path& earlier) : programs_{earlier, BuiltProgram()} {
    for (std::size_t i = 0; i < 2; ++i)
      RunCommand(programs_.at(i), ArchiveOf(i), {"init", ArchiveOf(i)});
  }

  Pair Time(const Words& words) const {
    Row row;
    Search(words, [](const Json& /*answer*/) { return true; }, row);
    return row.values;
  }

  void Search(const Words& words, const std::function<bool(const Json&)>& is_right,
              Row& row) const {
    for (std::size_t i = 0; i < 2; ++i) {
      const auto [seconds, answer] = RunCommand(programs_.at(i), ArchiveOf(i), words);
      row.values.at(i) += seconds;
      row.right.at(i) += is_right(answer) ? 1 : 0;
    }
    ++row.count;
  }

  [[nodiscard]] Pair DerivedMib() const {
    const auto of = [&](std::size_t i) {
      return FolderMib(ArchiveOf(i)) - FolderMib(ArchiveOf(i) / "originals");
    };
    return {of(0), of(1)};
  }

 private:
  [[nodiscard]] fs::path ArchiveOf(std::size_t i) const { return scratch_ / std::to_string(i); }

  Scratch scratch_;
  std::array<fs::path, 2> programs_;
};

std::string FormatRow(std::string_view what, const Pair& values, double count,
                      std::string_view right = "") {
  return fmt::format("| {} | {:.3g} | {:.3g} | **{:.2f}** | {} |\n", what, values[0] / count,
                     values[1] / count, values[0] / values[1], right);
}

std::string FormatRow(std::string_view what, const Row& row) {
  return FormatRow(what, row.values, row.count,
                   fmt::format("{} and {} of {}", row.right[0], row.right[1], row.count));
}

double CountFiles(const fs::path& folder) {
  return static_cast<double>(std::distance(fs::directory_iterator(folder), {}));
}

// The time of `add --extracted`, over that of a plain `add` just before it.
double ShareLeft(const Words& add) {
  const Scratch scratch;
  const auto seconds = [&](const char* archive, const Words& more) {
    RunCommand(BuiltProgram(), scratch / archive, {"init", scratch / archive});
    Words words = add;
    words.insert(words.end(), more.begin(), more.end());
    return RunCommand(BuiltProgram(), scratch / archive, words).seconds;
  };
  Words extract = add;
  extract[0] = "extract";
  extract.insert(extract.end(), {"--out", scratch / "packs"});
  RunCommand(BuiltProgram(), scratch.path(), extract);
  const double plain = seconds("plain", {});
  return seconds("packed", {"--extracted", scratch / "packs"}) / plain;
}

std::string CompareOnSherds(const fs::path& data, const Words& add, const fs::path& earlier) {
  const Contest contest(earlier);
  const double sherds = CountFiles(data / "sherds/scans");
  std::string text = FormatRow("adding a sherd, s", contest.Time(add), sherds);
  text += FormatRow("a sherd on disk, MiB", contest.DerivedMib(), sherds);
  contest.Time({"design", "add", data / "designs", "--mm-per-px", "0.1"});
  std::map<std::string, fs::path> files;
  for (const fs::path& path : fs::directory_iterator(data / "sherds/scans"))
    files[path.stem()] = path;
  Row stored;
  Row file;
  Row exhaustive;
  Row one_pair;
  for (const auto& label : ReadSherdLabels(data / "sherds/labels.csv")) {
    const auto is_right = [&](const Json& answer) {
      return answer["hits"][0]["design"] == label.second;
    };
    contest.Search({"identify", label.first}, is_right, stored);
    contest.Search({"identify", files.at(label.first), "--mm-per-px", "0.1"}, is_right, file);
    contest.Search({"identify", label.first, "--exhaustive"}, is_right, exhaustive);
    contest.Search({"identify", label.first, "--exhaustive", "--among", label.second}, is_right,
                   one_pair);
  }
  const Pair further{exhaustive.values[0] - one_pair.values[0],
                     exhaustive.values[1] - one_pair.values[1]};
  return text + FormatRow("`identify SHERD`, s", stored) + FormatRow("`identify FILE`, s", file) +
         FormatRow("`identify --exhaustive`, s", exhaustive) +
         FormatRow("each pair of that beyond the first, ms", further,
                   sherds * (CountFiles(data / "designs") - 1) / 1000);
}

std::string CompareOnReliefs(const fs::path& data, const Words& add, const fs::path& earlier) {
  const Contest contest(earlier);
  const double reliefs = CountFiles(data / "reliefs/meshes");
  std::string text = FormatRow("adding a relief, s", contest.Time(add), reliefs);
  text += FormatRow("a relief on disk, MiB", contest.DerivedMib(), reliefs);
  const std::vector<MotifLabel> labels = ReadMotifLabels(data / "reliefs/motifs.csv");
  std::map<std::string, int> searches;
  Row similar;
  for (const MotifLabel& query : labels) {
    if (++searches[query.motif] > 2) continue;
    const auto is_right = [&](const Json& answer) {
      const Json& hit = answer["hits"][0];
      const cv::Vec3d centre(hit["center"].get<FilePoint>().data());
      return std::ranges::any_of(labels, [&](const MotifLabel& it) {
        return &it != &query && it.motif == query.motif && hit["object"] == it.object &&
               cv::norm(centre - cv::Vec3d(it.centre.data())) <= it.radius / 2;
      });
    };
    contest.Search({"similar", query.object, fmt::format("--at={}", fmt::join(query.centre, ",")),
                    "--radius", fmt::format("{}", query.radius)},
                   is_right, similar);
  }
  return text + FormatRow("`similar`, s", similar);
}

}  // namespace

std::string AgainstRelease(const fs::path& data, const fs::path& earlier) {
  const Words add_sherds{"add", data / "sherds/scans", "--mm-per-px", "0.1"};
  const Words add_reliefs{"add", data / "reliefs/meshes"};
  std::string text =
      "| | earlier | now | ratio | first hits that are right |\n|---|---|---|---|---|\n";
  text += CompareOnSherds(data, add_sherds, earlier);
  text += CompareOnReliefs(data, add_reliefs, earlier);
  const double of_sherds = ShareLeft(add_sherds);
  return text + fmt::format(
                    "\n`add --extracted` takes **{:.0f}%** of the time of a plain `add` for the "
                    "sherds, and **{:.0f}%** for the reliefs.\n",
                    100 * of_sherds, 100 * ShareLeft(add_reliefs));
}

}  // namespace ostraca
