#include "store/feature_store.h"

#include <algorithm>
#include <string>

#include "base/binary.h"
#include "base/error.h"
#include "store/disk/keys.h"
#include "store/match_graph.h"
#include "store/stored_features.h"

namespace ostraca {
namespace {

// The stored names are "tracing" for the segmentation, "skin" for the pyramid's header, "ridges"
// for a pattern's local features, and "places" for the pages of surface keypoints.
constexpr int kKeypointsPerPage = 64;

template <class T>
T Load(const Database& database, const std::string& key) {
  std::optional<std::string> value = database.Get(ColumnFamily::kDerived, key);
  if (!value)
    Fail(ErrorKind::kStorage, "the archive lacks some features; run `ostraca reindex --all`");
  return FromBinary<T>(std::move(*value));
}

}  // namespace

Pattern FeatureStore::LoadPattern(std::uint64_t serial) const {
  auto pattern =
      Load<Pattern>(database_, keys::OfFeatures(serial, NameOf(DescriptorType::kPattern)));
  pattern.local_features = LoadLocalFeatures(serial);
  return pattern;
}

LocalFeatures FeatureStore::LoadLocalFeatures(std::uint64_t serial) const {
  return Load<StoredLocalFeatures>(database_, keys::OfFeatures(serial, "ridges")).Restore();
}

CurveSegmentation FeatureStore::LoadSegmentation(std::uint64_t serial) const {
  const auto [height, restored, curves] =
      Load<StoredSegmentation>(database_, keys::OfFeatures(serial, "tracing"));
  CurveSegmentation segmentation = LoadSkeleton(serial);
  segmentation.height_map.height = height.Restore();
  segmentation.restored = restored.Restore();
  segmentation.curves = cv::Mat(curves.Decompress());
  return segmentation;
}

CurveSegmentation FeatureStore::LoadSkeleton(std::uint64_t serial) const {
  const auto [mask, skeleton] =
      Load<StoredSkeleton>(database_, keys::OfFeatures(serial, "skeleton"));
  return {.height_map = {.mask = mask.Restore()}, .skeleton = skeleton.Restore()};
}

SurfelPyramid FeatureStore::LoadPyramid(std::uint64_t serial) const {
  return {Load<PyramidHeader>(database_, keys::OfFeatures(serial, "skin")),
          [database = database_, serial](std::size_t tile) {
            return Load<Tile>(database, keys::OfPage(serial, "tile", tile));
          }};
}

LocalFrame FeatureStore::LoadKeypointFrame(std::uint64_t serial, std::uint32_t index) const {
  return UnpackKeypoint(
      Load<Keypoints3d>(database_, keys::OfPage(serial, "places", index / kKeypointsPerPage)),
      static_cast<int>(index % kKeypointsPerPage));
}

Keypoints3d FeatureStore::LoadKeypoints(std::uint64_t serial) const {
  Keypoints3d keypoints;
  database_.ForEach(ColumnFamily::kDerived, keys::OfFeatures(serial, "places/"),
                    [&](auto /*page*/, auto value) {
                      keypoints.push_back(FromBinary<Keypoints3d>(std::string(value)));
                    });
  return keypoints;
}

Descriptors FeatureStore::LoadBackground(std::uint64_t serial) const {
  return Load<StoredDescriptors>(database_, keys::OfFeatures(serial, "background")).Restore();
}

Descriptors FeatureStore::LoadDescriptors(std::uint64_t serial, DescriptorType type) const {
  return Load<StoredDescriptors>(database_, keys::OfFeatures(serial, NameOf(type))).Restore();
}

SurfaceFeatures FeatureStore::LoadSurfaceFeatures(std::uint64_t serial) const {
  SurfaceFeatures shape{.header = Load<PyramidHeader>(database_, keys::OfFeatures(serial, "skin")),
                        .keypoints = LoadKeypoints(serial),
                        .patches = LoadDescriptors(serial, DescriptorType::kPatches),
                        .spectra = LoadDescriptors(serial, DescriptorType::kSpectra),
                        .background = LoadBackground(serial)};
  for (std::size_t tile = 0; tile < shape.header.tiles.size(); ++tile)
    shape.tiles.push_back(Load<Tile>(database_, keys::OfPage(serial, "tile", tile)));
  return shape;
}

bool FeatureStore::Holds(const Features& features, std::uint64_t serial) const {
  WriteBatch edits;
  Put(features, serial, edits);
  return std::ranges::all_of(
      edits, [&](const Edit& it) { return database_.Get(it.family, it.key) == it.value; });
}

void FeatureStore::Put(const Features& features, std::uint64_t serial, WriteBatch& edits) {
  const auto put = [&](std::string_view name, const auto& value) {
    edits.push_back({ColumnFamily::kDerived, keys::OfFeatures(serial, name), ToBinary(value)});
  };
  const auto put_page = [&](std::string_view name, std::size_t page, const auto& value) {
    edits.push_back({ColumnFamily::kDerived, keys::OfPage(serial, name, page), ToBinary(value)});
  };
  const CurveSegmentation& segmentation = features.extracted.segmentation;
  put("tracing", StoredSegmentation{StoredImage::Of(segmentation.height_map.height, kHeightSteps),
                                    StoredImage::Of(segmentation.restored, kRestoredSteps),
                                    CompressedMatrix::Of(cv::Mat(segmentation.curves))});
  put("skeleton", StoredSkeleton{StoredMask::Of(segmentation.height_map.mask),
                                 StoredMask::Of(segmentation.skeleton)});
  if (std::optional<Pattern> pattern = features.pattern) {
    put("ridges", StoredLocalFeatures::Of(std::exchange(pattern->local_features, {})));
    put(NameOf(DescriptorType::kPattern), *pattern);
  }
  if (features.extracted.findings.kind == Kind::kDesign) return;
  const SurfaceFeatures none;
  const SurfaceFeatures& shape = features.extracted.shape ? *features.extracted.shape : none;
  put("skin", shape.header);
  put(NameOf(DescriptorType::kPatches), StoredDescriptors::Of(shape.patches));
  put(NameOf(DescriptorType::kSpectra), StoredDescriptors::Of(shape.spectra));
  put("background", StoredDescriptors::Of(shape.background));
  for (std::size_t tile = 0; tile < shape.tiles.size(); ++tile)
    put_page("tile", tile, shape.tiles[tile]);
  for (int first = 0; first < shape.keypoints.rows; first += kKeypointsPerPage) {
    put_page("places", static_cast<std::size_t>(first / kKeypointsPerPage),
             Keypoints3d(shape.keypoints.rowRange(
                 first, std::min(first + kKeypointsPerPage, shape.keypoints.rows))));
  }
}

void FeatureStore::Erase(std::uint64_t serial, WriteBatch& edits) const {
  for (const std::string& key : database_.Keys(ColumnFamily::kDerived, keys::OfFeatures(serial)))
    edits.push_back({ColumnFamily::kDerived, key});
  EraseEdges(database_, serial, edits);
  edits.push_back(keys::Put(keys::Numbered(keys::kErased, serial)));
}

}  // namespace ostraca
