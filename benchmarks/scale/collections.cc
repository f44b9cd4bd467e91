#include "benchmarks/scale/collections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <set>

#include "base/files.h"
#include "benchmarks/command.h"
#include "benchmarks/scale/graph.h"
#include "io/png.h"
#include "io/writers.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "synthetic/datasets.h"
#include "synthetic/sherd.h"
#include "tests/support/scratch.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kFirstSeed = 70'000'000;

void AddNumbered(Context& context, Collection collection, std::size_t first, std::size_t last) {
  const bool are_designs = collection == Collection::kDesigns;
  std::vector<std::size_t> numbers;
  std::vector<std::string> ids;
  for (std::size_t number = first; number < last; ++number) {
    const std::string id = are_designs ? DesignId(number) : SherdId(number);
    if (context.archive().Find(collection, id)) continue;
    numbers.push_back(number);
    ids.push_back(id);
  }
  const auto load = [&](std::size_t i) {
    NamedBytes file = are_designs ? MakeDesignFile(numbers[i]) : MakeSherdFile(numbers[i]);
    return Incoming{.id = ids[i], .file = {file.name, std::move(file.bytes)}};
  };
  AddBatch(context, ids, load, {collection, {.mm_per_px = kSimulatedMmPerPx}},
           [&](const AddedFile& file) {
             if (file.path.ends_with("000")) fmt::print(stderr, "  {}\n", file.path);
           });
}

// Multiplies the sherds with noisy copies of their features, which skips extraction.
void AddNoisyCopies(Archive& archive, std::size_t sherds, std::size_t total) {
  constexpr std::size_t kBatch = 100;
  // In int8 units. The second is a third of a descriptor's typical component.
  constexpr double kFieldNoise = 3;
  constexpr double kDescriptorNoise = 12;
  FlushTrigger trigger;
  for (std::size_t first = sherds; first < total; first += kBatch) {
    std::vector<RecordWrite> entries;
    for (std::size_t number = first; number < std::min(first + kBatch, total); ++number) {
      std::optional<Record> record = archive.Find(Collection::kObjects, SherdId(number % sherds));
      const std::string id = SherdId(number);
      if (!record || record->findings.kind != Kind::kSherd ||
          archive.Find(Collection::kObjects, id))
        continue;
      Pattern pattern = archive.features().LoadPattern(record->serial);
      Random random(number);
      const auto add_noise = [&](cv::Mat numbers, double noise) {
        const cv::Mat known = numbers != 0;
        if (!numbers.empty())
          cv::add(numbers, noise * random.WhiteNoise(numbers.size()), numbers, known, CV_8S);
      };
      add_noise(pattern.field.pixels.reshape(1), kFieldNoise);
      add_noise(pattern.local_features.descriptors, kDescriptorNoise);
      const ExtractedObject part{
          .findings = record->findings,
          .segmentation = archive.features().LoadSegmentation(record->serial)};
      entries.push_back({{.id = id, .current = record->current}, Features{part, pattern}});
    }
    if (!entries.empty()) trigger.OnStored(archive, archive.Store(entries), AllCores());
  }
}

// Empties the queues of the nightly matching, which would take hours, and compacts the indexes.
void SkipNightlyWork(Archive& archive) {
  WriteBatch edits;
  for (const std::string_view prefix : {keys::kNew, keys::kUnmatched}) {
    for (const std::uint64_t key : keys::NumbersAfter(archive.database(), prefix))
      edits.push_back(keys::Erase(keys::Numbered(prefix, key)));
  }
  archive.database().Commit(edits);
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects})
    UpdateIndexes(archive, collection, CompactionMode::kNightly, AllCores());
}

// Clones `from` and fills it under a temporary name, so that an archive that exists is complete.
fs::path GrowArchive(const fs::path& archive, const fs::path& from,
                     const std::function<void(Context&)>& fill) {
  if (fs::exists(archive)) return archive;
  fmt::print(stderr, "making {}\n", archive.string());
  const fs::path growing = archive.string() + ".growing";
  if (!fs::exists(growing)) {
    const fs::path fresh = archive.string() + ".fresh";
    fs::remove_all(fresh);
    from.empty() ? ArchiveFolder::Create(fresh) : CloneArchive(from, fresh);
    fs::rename(fresh, growing);
  }
  {
    Context context(growing, Archive::Access::kWrite, AllCores());
    fill(context);
    SkipNightlyWork(context.archive());
  }
  fs::rename(growing, archive);
  return archive;
}

void MakeReliefs(const fs::path& folder, Collections& made) {
  const std::size_t count = made.sizes.reliefs;
  const fs::path dataset = folder / fmt::format("gallery-{}", count);
  if (!fs::exists(dataset / "truth/motifs.csv")) {
    SimulateReliefDataset(
        {.reliefs = static_cast<int>(count), .vertices = 40'000},
        [&](const NamedBytes& file) { WriteFile(dataset / file.name, file.bytes); }, AllCores());
  }
  made.motifs = ReadMotifLabels(dataset / "truth/motifs.csv", false);
  // Those that share a motif with the first come first, so that the small archive has them too.
  std::set<std::string> searched;
  std::vector<std::string> ids;
  for (const bool takes_all : {false, true}) {
    for (const MotifLabel& label : made.motifs) {
      if (label.object == made.motifs.front().object) searched.insert(label.motif);
      if ((takes_all || searched.contains(label.motif)) &&
          std::ranges::count(ids, label.object) == 0)
        ids.push_back(label.object);
    }
  }
  const auto add = [&](std::size_t some) {
    return [&, some](Context& context) {
      const auto load = [&](std::size_t i) {
        return Incoming{
            .id = ids[i],
            .file = {ids[i] + ".ply", ReadFile(dataset / "reliefs" / (ids[i] + ".ply"))}};
      };
      AddBatch(context, {ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(some)}, load,
               {.settings = {.kind = StatedKind::kRelief}}, [](const AddedFile& /*file*/) {});
    };
  };
  made.few_reliefs = GrowArchive(dataset / "few", {}, add((count + 9) / 10));
  made.reliefs = GrowArchive(dataset / "all", made.few_reliefs, add(count));
}

}  // namespace

std::string DesignId(std::size_t number) { return fmt::format("d{:04}", number); }

std::string SherdId(std::size_t number) { return fmt::format("s{:06}", number); }

NamedBytes MakeDesignFile(std::size_t number) {
  return {DesignId(number) + ".png", EncodePng(SimulateDesign(kFirstSeed + number).drawing)};
}

NamedBytes MakeSherdFile(std::size_t number) {
  const SimulatedDesign design = SimulateDesign(kFirstSeed + number / kSherdsOfDesign);
  return {SherdId(number) + ".ply", EncodePly(SimulateSherd(design, kFirstSeed + number).surface)};
}

Collections MakeCollections(const fs::path& folder, const Sizes& sizes) {
  const fs::path versioned =
      folder / fmt::format("features-{}", FormatFeatureVersion(Kind::kSherd));
  const fs::path own = versioned / fmt::format("sherds-{}-{}", sizes.sherds, sizes.Most());
  fs::create_directories(own);
  const std::size_t unseen = sizes.Unseen();
  Collections made{sizes};
  made.few_designs = GrowArchive(own / "few-designs", {}, [&](Context& context) {
    AddNumbered(context, Collection::kDesigns, unseen, unseen + sizes.Designs() / 10);
    AddNumbered(context, Collection::kObjects, 0, sizes.sherds / 10);
    FillGraph(context.archive(), sizes);
  });
  made.small = GrowArchive(own / "small", made.few_designs, [&](Context& context) {
    AddNumbered(context, Collection::kDesigns, unseen, unseen + sizes.Designs());
    FillGraph(context.archive(), sizes);
  });
  made.medium = GrowArchive(own / "medium", made.small, [&](Context& context) {
    AddNumbered(context, Collection::kObjects, 0, sizes.sherds);
    FillGraph(context.archive(), sizes);
  });
  made.by_sherds = {{sizes.sherds / 10, made.small}, {sizes.sherds, made.medium}};
  made.large = made.medium;
  for (std::size_t total = sizes.sherds; total < sizes.Most();) {
    total = std::min(10 * total, sizes.Most());
    made.by_sherds[total] = made.large =
        GrowArchive(own / std::to_string(total), made.large, [&](Context& context) {
          AddNoisyCopies(context.archive(), sizes.sherds, total);
          FillGraph(context.archive(), sizes);
        });
  }
  MakeReliefs(versioned, made);
  return made;
}

}  // namespace ostraca
