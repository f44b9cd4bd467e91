#include "benchmarks/scale/collections.h"

#include <fmt/core.h>

#include <cstdio>
#include <functional>

#include "base/files.h"
#include "io/png.h"
#include "io/table.h"
#include "store/disk/keys.h"
#include "store/index/compactor.h"
#include "synthetic/relief_dataset.h"
#include "synthetic/sherd.h"
#include "synthetic/writers.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kFirstSeed = 70'000'000;

void AddNumbered(Service& service, Collection collection, std::size_t first, std::size_t last) {
  const bool are_designs = collection == Collection::kDesigns;
  std::vector<std::size_t> numbers;
  std::vector<std::string> ids;
  for (std::size_t number = first; number < last; ++number) {
    const std::string id = are_designs ? DesignId(number) : SherdId(number);
    if (service.archive().Find(collection, id)) continue;
    numbers.push_back(number);
    ids.push_back(id);
  }
  const auto load = [&](std::size_t i) {
    NamedBytes file = are_designs ? DesignNumbered(numbers[i]) : SherdNumbered(numbers[i]);
    return Incoming{.id = ids[i], .file = {file.name, std::move(file.bytes)}};
  };
  service.Add(ids, load, {collection, {.mm_per_px = kSimulatedMmPerPx}},
              [&](const AddedFile& file) {
                if (file.path.ends_with("000")) fmt::print(stderr, "  {}\n", file.path);
              });
}

void AddStandIns(Archive& archive, std::size_t sherds) {
  constexpr std::size_t kBatch = 100;
  // The second is a third of the usual size of a descriptor's numbers.
  constexpr double kFieldNoise = 3;
  constexpr double kPatchNoise = 12;
  FlushTrigger pacer;
  for (std::size_t first = sherds; first < 10 * sherds; first += kBatch) {
    std::vector<RecordWrite> entries;
    for (std::size_t number = first; number < std::min(first + kBatch, 10 * sherds); ++number) {
      std::optional<Record> record = archive.Find(Collection::kObjects, SherdId(number % sherds));
      const std::string id = "copy-" + SherdId(number);
      if (!record || record->findings.kind != Kind::kSherd ||
          archive.Find(Collection::kObjects, id))
        continue;
      Pattern pattern = archive.features().LoadPattern(record->serial);
      Random random(number);
      const auto disturb = [&](cv::Mat numbers, double noise) {
        const cv::Mat known = numbers != 0;
        if (!numbers.empty())
          cv::add(numbers, noise * random.WhiteNoise(numbers.size()), numbers, known, CV_8S);
      };
      disturb(pattern.field.pixels.reshape(1), kFieldNoise);
      disturb(pattern.patches.descriptors, kPatchNoise);
      const ExtractedObject part{.findings = record->findings,
                                 .tracing = archive.features().LoadSkeleton(record->serial)};
      entries.push_back({{.id = id, .current = record->current}, Features{part, pattern}});
    }
    if (!entries.empty()) pacer.NoteStored(archive, archive.Store(entries), AllCores());
  }
}

// As if each night since had done its work, which for these would take hours.
void Settle(Archive& archive) {
  std::vector<Edit> edits;
  for (const std::string_view prefix : {keys::kNew, keys::kUnmatched}) {
    for (const std::uint64_t key : keys::NumbersAfter(archive.database(), prefix))
      edits.push_back(keys::Erase(keys::Numbered(prefix, key)));
  }
  archive.database().Commit(edits);
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects})
    UpdateIndexes(archive, collection, CompactionMode::kNightly, AllCores());
}

// Makes it under another name, so that one which has its own is whole.
fs::path Grown(const fs::path& archive, const fs::path& from,
               const std::function<void(Service&)>& fill) {
  if (fs::exists(archive)) return archive;
  fmt::print(stderr, "making {}\n", archive.string());
  const fs::path growing = archive.string() + ".growing";
  if (!fs::exists(growing)) {
    const fs::path fresh = archive.string() + ".fresh";
    fs::remove_all(fresh);
    from.empty() ? Service::Init(fresh) : CloneArchive(from, fresh);
    fs::rename(fresh, growing);
  }
  {
    Service service(growing, Archive::Access::kWrite, AllCores());
    fill(service);
    Settle(service.archive());
  }
  fs::rename(growing, archive);
  return archive;
}

std::vector<NamedBytes> FilesIn(const fs::path& folder) {
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  std::ranges::sort(paths);
  std::vector<NamedBytes> files;
  files.reserve(paths.size());
  for (const fs::path& path : paths) files.push_back({path.filename(), ReadFile(path)});
  return files;
}

void MakeReliefs(const fs::path& folder, Collections& made) {
  const std::size_t count = made.sizes.reliefs;
  const fs::path gallery = folder / fmt::format("gallery-{}", count);
  if (!fs::exists(gallery / "truth/motifs.csv")) {
    SimulateReliefDataset(
        {.reliefs = static_cast<int>(count), .vertices = 40'000},
        [&](const NamedBytes& file) { WriteFile(gallery / file.name, file.bytes); }, AllCores());
  }
  std::vector<std::string> ids;
  for (const TableRow& row :
       ReadColumns(ReadFile(gallery / "truth/motifs.csv"),
                   {{"motif"}, {"object"}, {"x"}, {"y"}, {"z"}, {"radius"}})) {
    const auto& cells = row.cells;
    if (ids.empty() || ids.back() != cells[1]) ids.push_back(cells[1]);
    made.motifs.push_back({cells[0],
                           cells[1],
                           {std::stod(cells[2]), std::stod(cells[3]), std::stod(cells[4])},
                           std::stod(cells[5])});
  }
  const auto add = [&](std::size_t some) {
    return [&, some](Service& service) {
      const auto load = [&](std::size_t i) {
        return Incoming{
            .id = ids[i],
            .file = {ids[i] + ".ply", ReadFile(gallery / "reliefs" / (ids[i] + ".ply"))}};
      };
      service.Add({ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(some)}, load,
                  {.settings = {.kind = Kind::kRelief}}, [](const AddedFile& /*file*/) {});
    };
  };
  made.few_reliefs = Grown(gallery / "few", {}, add((count + 9) / 10));
  made.reliefs = Grown(gallery / "all", made.few_reliefs, add(count));
}

}  // namespace

std::string DesignId(std::size_t number) { return fmt::format("d{:04}", number); }

std::string SherdId(std::size_t number) { return fmt::format("s{:06}", number); }

NamedBytes DesignNumbered(std::size_t number) {
  return {DesignId(number) + ".png", EncodePng(SimulateDesign(kFirstSeed + number).drawing)};
}

NamedBytes SherdNumbered(std::size_t number) {
  const SimulatedDesign design = SimulateDesign(kFirstSeed + number / kSherdsOfDesign);
  return {SherdId(number) + ".ply", EncodePly(SimulateSherd(design, kFirstSeed + number).surface)};
}

void CloneArchive(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::path& path : fs::recursive_directory_iterator(from)) {
    const fs::path below = path.lexically_relative(from);
    const bool is_constant =
        path.extension() == ".sst" || *below.begin() == "originals" || *below.begin() == "index";
    if (fs::is_directory(path)) {
      fs::create_directory(to / below);
    } else {
      fs::copy(path, to / below,
               is_constant ? fs::copy_options::create_hard_links : fs::copy_options::none);
    }
  }
}

Collections MakeCollections(const fs::path& folder, const Sizes& sizes,
                            const std::optional<fs::path>& data) {
  const fs::path stamped = folder / fmt::format("features-{}", MakeStamp(Kind::kSherd));
  const fs::path own = stamped / fmt::format("sherds-{}{}", sizes.sherds, data ? "-and-real" : "");
  fs::create_directories(own);
  const std::size_t unseen = sizes.Unseen();
  Collections made{sizes, data};
  made.few_designs = Grown(own / "few-designs", {}, [&](Service& service) {
    AddNumbered(service, Collection::kDesigns, unseen, unseen + sizes.Designs() / 10);
    AddNumbered(service, Collection::kObjects, 0, sizes.sherds / 10);
    if (data) AddFiles(service, FilesIn(*data / "sherds/scans"), {.settings = {.mm_per_px = 0.1}});
  });
  made.small = Grown(own / "small", made.few_designs, [&](Service& service) {
    AddNumbered(service, Collection::kDesigns, unseen, unseen + sizes.Designs());
  });
  made.medium = Grown(own / "medium", made.small, [&](Service& service) {
    AddNumbered(service, Collection::kObjects, 0, sizes.sherds);
  });
  made.large = Grown(own / "large", made.medium,
                     [&](Service& service) { AddStandIns(service.archive(), sizes.sherds); });
  MakeReliefs(stamped, made);
  return made;
}

}  // namespace ostraca
