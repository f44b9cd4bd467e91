#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include <sstream>
#include "base/statistics.h"
#include "benchmarks/command.h"
#include "benchmarks/page.h"
#include "benchmarks/scale/measures.h"
#include "benchmarks/served.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

struct Task {
  std::string name;
  Words command;  // Empty if only the workbench does it.
  std::string target;
  Json body;  // Null for GET.
  // A JSON pointer into the answer of a search, and whether the text there is right.
  std::string pointer;
  std::function<bool(const std::string&)> is_right;
};

std::vector<Task> ListTasks(const Sizes& sizes) {
  const std::string design = DesignId(sizes.Unseen());
  const std::size_t first = sizes.Unseen() * kSherdsOfDesign;
  const std::string sherd = SherdId(first);
  const std::string other = SherdId(first + 1);
  const auto about = [](const std::string& name) { return Json{{"subject", {{"name", name}}}}; };
  const auto is_design = [=](const std::string& id) { return id == design; };
  const auto carries_design = [=](const std::string& id) {
    return std::stoul(id.substr(1)) % sizes.sherds / kSherdsOfDesign == sizes.Unseen();
  };
  return {{"`status`", {"status"}, "/api/status"},
          {"`list`", {"list"}, "/api/objects"},
          {"`show`", {"show", sherd}, "/api/objects/" + sherd},
          {"`identify SHERD`",
           {"identify", sherd},
           "/api/identify",
           about(sherd),
           "/hits/0/design",
           is_design},
          {"`find DESIGN`",
           {"find", design},
           "/api/find",
           about(design),
           "/hits/0/object",
           carries_design},
          {"`find SHERD`",
           {"find", sherd},
           "/api/find",
           about(sherd),
           "/hits/0/object",
           carries_design},
          {"`groups`", {"groups"}, "/api/groups"},
          {"`proposals`", {"proposals"}, "/api/proposals"},
          {"`table`", {"table", "--by", "site"}, "/api/table?by=site"},
          {"`links`", {"links", "--by", "site"}, "/api/links?by=site"},
          {"the workbench's first page", {}, "/api/browse"},
          {"its search box", {}, "/api/browse?text=" + other},
          {"a thumbnail", {}, "/api/thumbnails/" + sherd},
          {"a mesh", {}, "/api/meshes/" + sherd}};
}

void Check(const Task& task, const Json& answer) {
  if (!task.is_right(answer.at(Json::json_pointer(task.pointer))))
    Fail(ErrorKind::kInternal, "{} gave a wrong answer", task.name);
}

// In milliseconds.
std::string MedianOfThree(const auto& measure) {
  return fmt::format("{:.0f}", 1000 * Quantile(std::vector{measure(), measure(), measure()}, 0.5));
}

// Appends two cells to each task's row.
void Measure(const fs::path& archive, const Sizes& sizes, const std::vector<Task>& tasks,
             std::vector<std::string>& rows) {
  const fs::path copy = archive.parent_path() / "copy";
  fs::remove_all(copy);
  CloneArchive(archive, copy);
  const Scratch scratch;
  std::string catalogue = "id,site\n";
  for (std::size_t i = 0; i < sizes.sherds / 10; ++i)
    catalogue += fmt::format("{},site {}\n", SherdId(i), i % 7);
  RunCommand(BuiltProgram(), copy,
             {"catalog", "import", scratch.Write("catalogue.csv", AsBytes(catalogue))});
  for (std::size_t i = 0; const Task& task : tasks) {
    const auto run = [&] {
      const auto [seconds, answer] = RunCommand(BuiltProgram(), copy, task.command);
      if (!task.pointer.empty()) Check(task, answer);
      return seconds;
    };
    rows[i++] += fmt::format(" {} |", task.command.empty() ? "" : MedianOfThree(run));
  }
  {
    const Served served(copy);
    for (std::size_t i = 0; const Task& task : tasks) {
      const auto ask = [&] {
        Reply reply;
        const double seconds = MeasureSeconds([&] {
          reply = task.body.is_null() ? served.client.Get(task.target)
                                      : served.client.Post(task.target, task.body);
        });
        if (reply.status != 200) Fail(ErrorKind::kInternal, "{}: {}", task.target, reply.body);
        if (!task.pointer.empty()) Check(task, reply.Parsed());
        return seconds;
      };
      rows[i++] += fmt::format(" {} |", MedianOfThree(ask));
    }
  }
  fs::remove_all(copy);
}

}  // namespace

std::string Interfaces(const Collections& made) {
  const std::vector<Task> tasks = ListTasks(made.sizes);
  std::vector<std::string> rows(tasks.size());
  std::ranges::transform(tasks, rows.begin(),
                         [](const Task& it) { return fmt::format("| {} |", it.name); });
  for (const fs::path& archive : {made.small, made.large})
    Measure(archive, made.sizes, tasks, rows);
  return fmt::format(
      "| ms | command, {0} sherds | HTTP, {0} | command, {1} | HTTP, {1} "
      "|\n|---|---|---|---|---|\n{2}\n",
      made.sizes.sherds / 10, made.sizes.Most(), fmt::join(rows, "\n"));
}

std::string Workbench(const Collections& made) {
  const fs::path copy = made.large.parent_path() / "copy";
  fs::remove_all(copy);
  CloneArchive(made.large, copy);
  Finished browser;
  {
    const Served served(copy);
    browser = Program(OSTRACA_WEB, {"run", "--silent", "benchmark"},
                      {SearchPath(), "OSTRACA_BUILD=" + BuiltProgram().parent_path().string(),
                       fmt::format("OSTRACA_ADDRESS=http://127.0.0.1:{}", served.client.port),
                       "OSTRACA_SHERD=" + SherdId(made.sizes.Unseen() * kSherdsOfDesign),
                       "OSTRACA_DESIGN=" + DesignId(made.sizes.Unseen())},
                      {"npm"})
                  .Wait();
  }
  fs::remove_all(copy);
  if (browser.status != 0) Fail(ErrorKind::kInternal, "{}{}", browser.out, browser.err);
  std::string text =
      TableHead({fmt::format("in Chromium, among {} sherds", made.sizes.Most()), "ms"});
  std::istringstream lines(browser.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("| ")) text += line + "\n";
  }
  return text;
}

}  // namespace ostraca
