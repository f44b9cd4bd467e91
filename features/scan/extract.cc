#include "features/scan/extract.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "features/scan/drawing.h"
#include "features/scan/objects.h"
#include "features/scan/scan.h"
#include "geometry/limits.h"
#include "io/format.h"
#include "io/image.h"
#include "io/readers.h"

namespace ostraca {
namespace {

using Objects = std::vector<ExtractedObject>;

// A page that is all one object has a place without an outline of its own; see NumberPage.
std::optional<TrayPlace> PlaceOnPage(const ExtractRequest& request) {
  return request.place && request.place->normal != FilePoint() ? request.place : std::nullopt;
}

// The scale at which the object has its stated length. Its surroundings can only be told from it at
// about the right size, so `make_scan` is tried at one. `extent` is the whole file's, in its units.
double ScaleForLength(const ExtractRequest& request, double length_mm, double extent,
                      const std::function<Scan(double)>& make_scan) {
  const double trial = std::clamp(1.5 * length_mm, 60.0, 300.0) / std::max(extent, 1e-20);
  const Scan scan = make_scan(trial);
  // A relief's figures would be taken for objects on it.
  const bool is_relief = request.settings.kind == StatedKind::kRelief || length_mm > 400;
  return trial * length_mm /
         (is_relief ? scan.LengthMm() : MeasureObjectMm(scan, PlaceOnPage(request)));
}

ExtractedObject WithShape(const Scan& scan, FoundObject found, const Budget& budget) {
  found.extracted.shape =
      ExtractSurfaceFeatures(found.surface ? *found.surface : scan.surface, budget, found.side);
  return std::move(found.extracted);
}

Objects ExtractObjects(const Scan& scan, const ExtractRequest& request) {
  const ScanOptions& options = request.settings;
  const std::size_t points = scan.surface.points.size();
  // Marked vertices are turned like the object that they were cut from, by the caller.
  if (!request.vertices.empty())
    return {WithShape(scan, {{.findings = scan.findings}}, Budget::OfFragment())};
  if (request.mode == ExtractionMode::kFragment)
    return {WithShape(scan, MakeRelief(scan, options), Budget::OfFragment())};
  if (request.mode == ExtractionMode::kSurface)
    return {WithShape(scan, MakeRelief(scan, options), Budget::OfQuery(points))};
  std::vector<FoundObject> found =
      request.split ? SplitScan(scan, options)
                    : std::vector{FindAtPlace(scan, options, PlaceOnPage(request))};
  Objects objects;
  for (FoundObject& object : found) {
    const Budget budget = object.extracted.findings.kind == Kind::kSherd ? Budget::OfSherd()
                                                                         : Budget::OfRelief(points);
    objects.push_back(request.mode == ExtractionMode::kPattern
                          ? std::move(object.extracted)
                          : WithShape(scan, std::move(object), budget));
  }
  return objects;
}

Objects ExtractSurfaceFile(const ExtractRequest& request) {
  ScanOptions options = request.settings;
  RawSurface surface = request.vertices.empty()
                           ? ReadSurface(request.file, options)
                           : ReadVertexSubset(request.file, request.vertices, options);
  const std::uint64_t min_points =
      request.mode == ExtractionMode::kFragment ? kMinFragmentPoints : kMinPoints;
  if (!request.vertices.empty() && surface.points.size() < min_points) {
    Fail(ErrorKind::kBadInput, "the vertices mark {} distinct points; list {} or more",
         surface.points.size(), min_points);
  }
  if (options.length_mm && request.vertices.empty()) {
    options.mm_per_unit = ScaleForLength(
        request, *options.length_mm, MeasureLength(surface),
        [&](double scale) { return MakeScan(surface, {.mm_per_unit = scale}, min_points); });
  }
  return ExtractObjects(MakeScan(std::move(surface), options, min_points), request);
}

Objects ExtractPage(const Image& image, const ExtractRequest& request) {
  if (image.grey.empty()) Fail(ErrorKind::kNotAScan, "is a page of text");
  ScanOptions options = request.settings;
  const Format format = DetectFormat(request.file.name);
  if (request.collection == Collection::kDesigns ||
      (!request.collection && options.kind != StatedKind::kRubbing)) {
    try {
      return {ExtractDesign(image, RelevantOptions(options, Collection::kDesigns, format))};
    } catch (const Error& error) {
      if (request.collection || error.kind() != ErrorKind::kNotAScan) throw;
    }
  }
  options = RelevantOptions(options, Collection::kObjects,
                            DetectAcceptedFormat(Collection::kObjects, request.file.name, options));
  if (options.length_mm) {
    options.mm_per_px = ScaleForLength(
        request, *options.length_mm, std::max(image.grey.rows, image.grey.cols), [&](double scale) {
          ScanOptions tried = options;
          tried.mm_per_px = scale;
          return BackProject(image, tried);
        });
  }
  return ExtractObjects(BackProject(image, options), request);
}

// Gives each object of a file of several pages a place that says which. One that is the whole page
// gets the page's corners, and no normal.
void NumberPage(int page, const Image& image, Objects& objects) {
  for (ExtractedObject& object : objects) {
    if (!object.place)
      object.place = TrayPlace{.number = page,
                               .outline = {{}, {1.0 * image.grey.cols, 1.0 * image.grey.rows, 0}},
                               .normal = {}};
    object.place->page = page;
  }
}

// Pages that cannot be used are left out, with a warning.
Objects ExtractAllPages(const Image& first, const ExtractRequest& request) {
  constexpr int kMaxPages = 200;
  if (first.pages > kMaxPages)
    Fail(ErrorKind::kBadInput, "has {} pages, more than the limit of {}; split it", first.pages,
         kMaxPages);
  Objects all;
  std::vector<Error> errors;
  std::vector<int> left_out;
  for (int page = 1; page <= first.pages; ++page) {
    const Image image = page == 1 ? first : ReadImage(request.file, {page});
    try {
      Objects objects = ExtractPage(image, request);
      NumberPage(page, image, objects);
      std::ranges::move(objects, std::back_inserter(all));
    } catch (const Error& error) {
      errors.push_back(error);
      left_out.push_back(page);
    }
  }
  if (!errors.empty()) {
    // A fault that the user can mend says more than a page of text does.
    auto told = std::ranges::find(errors, ErrorKind::kBadInput, &Error::kind);
    if (told == errors.end()) told = errors.begin();
    if (all.empty()) throw Error(*told);
    all.front().findings.warnings.push_back(
        fmt::format("left out page {} of its file; page {} {}", fmt::join(left_out, ", "),
                    left_out.at(static_cast<std::size_t>(told - errors.begin())),
                    SplitRemedy(told->what()).cause));
  }
  return all;
}

Objects ExtractPicture(const ExtractRequest& request) {
  std::optional<int> page = request.settings.page;
  if (request.place && request.place->page > 0 && !page) page = request.place->page;
  const Image image = ReadImage(request.file, {page.value_or(1)});
  if (image.pages > 1 && !page && request.all_pages) return ExtractAllPages(image, request);
  Objects objects = ExtractPage(image, request);
  for (ExtractedObject& object : objects) {
    if (request.place && request.place->page > 0) object.place = request.place;
    if (image.pages > 1 && !page)
      object.findings.warnings.insert(object.findings.warnings.begin(),
                                      fmt::format("only the first of its {} pages was read; {}",
                                                  image.pages, Remedy::kGivePage));
  }
  return objects;
}

}  // namespace

std::vector<ExtractedObject> Extract(const ExtractRequest& request) {
  const std::string& name = request.file.name;
  const bool is_scan = request.settings.kind == StatedKind::kRubbing;
  const std::optional<Collection> collection =
      is_scan && !request.collection ? Collection::kObjects : request.collection;
  const Format format =
      collection ? DetectAcceptedFormat(*collection, name, request.settings) : DetectFormat(name);
  Objects objects = IsImage(format) && request.vertices.empty() ? ExtractPicture(request)
                                                                : ExtractSurfaceFile(request);
  for (ExtractedObject& object : objects) {
    cv::Mat1f& height = object.segmentation.height_map.height;
    height = Quantized(height, kHeightSteps);
  }
  return objects;
}

}  // namespace ostraca
