#include "evaluation/datasets.h"

#include <algorithm>

#include "base/files.h"
#include "io/table.h"

namespace ostraca {

namespace fs = std::filesystem;

std::vector<MotifLabel> ReadMotifLabels(const fs::path& table, bool has_tiers) {
  const Bytes text = ReadFile(table);
  std::vector<MotifLabel> labels;
  for (const TableRow& row :
       ReadColumns(text, {{"motif"}, {"object"}, {"x"}, {"y"}, {"z"}, {"radius"}})) {
    const auto number = [&](std::size_t column) { return std::stod(row.cells[column]); };
    labels.push_back({row.cells[0], row.cells[1], {number(2), number(3), number(4)}, number(5)});
  }
  if (!has_tiers) return labels;
  for (std::size_t i = 0; const TableRow& row : ReadColumns(text, {{"motif"}, {"tier"}}))
    labels.at(i++).tier = row.cells[1];
  return labels;
}

SherdLabels ReadSherdLabels(const fs::path& table) {
  SherdLabels labels;
  for (const TableRow& row : ReadColumns(ReadFile(table), {{"file"}, {"design"}}))
    labels.emplace_back(fs::path(row.cells[0]).stem(), row.cells[1]);
  return labels;
}

std::vector<NamedBytes> ReadFolderFiles(const fs::path& folder) {
  std::vector<NamedBytes> files;
  for (const fs::path& path : fs::directory_iterator(folder))
    files.push_back({path.filename(), ReadFile(path)});
  std::ranges::sort(files, {}, &NamedBytes::name);
  return files;
}

}  // namespace ostraca
