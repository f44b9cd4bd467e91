#include "service/reconstruct.h"

#include <algorithm>

#include "io/png.h"
#include "query/groups/mosaic_search.h"
#include "render/mosaic.h"
#include "render/pattern_panels.h"
#include "render/raster_panel.h"
#include "render/shading.h"
#include "service/assembly.h"
#include "service/figures.h"
#include "service/groups.h"
#include "service/made_with.h"
#include "service/reconstructed_designs.h"
#include "service/search.h"

namespace ostraca {
namespace {

using Member = Assembly::Member;

std::uint64_t KeyOf(const Member& member) { return member.record.key; }

std::vector<Member> ListMembers(const Context& context, const std::vector<std::string>& names) {
  constexpr std::string_view kPrefix = "group:";
  std::vector<Member> members;
  const auto add = [&](const std::string& name) {
    const Record record = Lookup(context.archive(), name, Collection::kObjects);
    if (std::ranges::count(members, record.key, KeyOf) == 0) members.push_back({record});
    if (members.size() > kMaxSherdsToReconstruct)
      Fail(ErrorKind::kUsage, "a design is rebuilt from at most {} sherds; name the clearest ones",
           kMaxSherdsToReconstruct);
  };
  for (const std::string& name : names) {
    if (!name.starts_with(kPrefix) || name == kPrefix) {
      add(name);
      continue;
    }
    const GroupsResult found = ShowGroups(context, {.id = name.substr(kPrefix.size())});
    for (const std::string& id : found.groups.at(0).sherds) add("object:" + id);
  }
  if (members.size() < 2)
    Fail(ErrorKind::kUsage, "name two or more sherds, or a group as group:ID");
  return members;
}

Assembly Assemble(const Context& context, const ReconstructRequest& request) {
  std::vector<Member> members = ListMembers(context, request.sherds);
  std::map<std::size_t, std::size_t> moved;
  for (const auto& [object, other_pose, region] : request.adjustments) {
    const auto member = std::ranges::find(
        members, Lookup(context.archive(), object, Collection::kObjects).key, KeyOf);
    if (member == members.end())
      Fail(ErrorKind::kUsage, "{} is not among the sherds to rebuild from", object);
    member->region = region;
    if (other_pose > 0) moved[static_cast<std::size_t>(member - members.begin())] = other_pose;
  }
  Assembly assembly(context, std::move(members));
  assembly.Build(moved, context.task());
  return assembly;
}

std::vector<CandidateSherd> FindCandidates(const Context& context, const Assembly& assembly) {
  constexpr std::size_t kMaxCandidates = 8;
  const Archive& archive = context.archive();
  std::vector<LiveObject> members;
  for (const Member& member : assembly.members())
    members.push_back({member.record.serial, member.record.key});
  const SerialSet all = archive.LiveSerials(Kind::kSherd, Artefact::kPattern);
  std::vector<CandidateSherd> candidates;
  for (const auto& [sherd, log_odds] :
       SearchWithMosaic(archive, assembly.pieces(), members, all, context.task())) {
    if (candidates.size() == kMaxCandidates) break;
    candidates.push_back(
        {archive.Get(sherd.key).id, ClassifyEValue(EValue(log_odds, SearchKind::kFindDesign,
                                                          static_cast<double>(all.size())))});
  }
  return candidates;
}

std::vector<NamedBytes> DrawPictures(const std::string& stem, const MosaicMaps& maps,
                                     const std::vector<NamedOutline>& outlines) {
  const auto png = [&](const char* what, const cv::Mat& image) {
    return NamedBytes{fmt::format("{}-{}.png", stem, what), EncodeScaledPng(image, kRenderMmPerPx)};
  };
  const cv::Mat1b drawing = RenderDrawing(maps.ridges, maps.relief.mask);
  return {png("drawing", drawing),
          {stem + "-drawing.svg", ToBytes(TraceDrawing(maps.ridges, maps.relief.mask))},
          png("relief", Shaded(maps.relief)),
          png("support", RenderSupport(maps.support, maps.ridges)),
          png("outlines", RenderOutlines(drawing, outlines))};
}

Figure MakeFigure(const MosaicMaps& maps, const std::vector<NamedOutline>& outlines,
                  std::size_t pieces) {
  const ExtractedObject drawn{.findings = {.kind = Kind::kDesign},
                              .segmentation = {maps.relief, maps.ridges}};
  Figure figure{
      .title = fmt::format(
          "A design rebuilt from {} sherds{}", outlines.size(),
          pieces > 1 ? fmt::format(", in {} pieces that are not placed on each other", pieces)
                     : ""),
      .panels = {MakePatternPanel(drawn), MakeRasterPanel(Shaded(maps.relief), kRenderMmPerPx, 1),
                 MakeGroundPanel(drawn),
                 MakeRasterPanel(RenderSupport(maps.support, maps.ridges), kRenderMmPerPx, 1)},
      .columns = 2};
  for (std::size_t i = 0; const char* caption : {"The drawing", "The blended relief", "The sherds",
                                                 "How many sherds show each place"})
    figure.panels[i++].caption = {caption};
  for (std::size_t number = 0; const auto& [name, outline] : outlines) {
    LayOutline(outline, ++number, false, figure.panels[2]);
    figure.legend += fmt::format("({}) {}{}", number, name, number < outlines.size() ? ", " : ".");
  }
  return figure;
}

ReconstructResult Describe(const Context& context, const Assembly& assembly,
                           const ReconstructRequest& request, const std::string& name) {
  ReconstructResult result{.pieces = assembly.pieces().size(),
                           .made_with = DescribeRun(context.archive(), request)};
  std::vector<NamedOutline> outlines;
  for (const Member& member : assembly.members()) {
    const std::string& id = member.record.id;
    const std::optional<std::size_t> piece = assembly.FindPiece(member);
    if (!piece) {
      result.left_out.push_back(
          {id, member.sherd ? "overlaps none of the others surely enough" : "shows no ridges"});
      continue;
    }
    const FreeFormDeformation& warp = assembly.pieces()[*piece].MainStroke(*member.sherd).warp;
    result.placed.push_back({id, *piece + 1, ToPlacement(warp, member.record.findings, {})});
    if (request.outlines || request.pictures || request.figure)
      outlines.push_back({id, TraceContours(member.sherd->relief.mask, warp)});
    if (request.outlines) result.placed.back().outline = outlines.back().outline;
  }
  if (result.placed.empty()) return result;
  const MosaicMaps maps = assembly.Maps();
  result.extent = {maps.ridges.cols * kHeightMapMmPerPx, maps.ridges.rows * kHeightMapMmPerPx};
  if (request.pictures) result.pictures = DrawPictures(NamePart(name), maps, outlines);
  if (request.figure)
    result.pictures.push_back(SaveFigure(MakeFigure(maps, outlines, result.pieces),
                                         result.made_with, request.figure->page,
                                         NamePart(name) + "-figure"));
  if (request.candidates) result.candidates = FindCandidates(context, assembly);
  return result;
}

}  // namespace

ReconstructResult ReconstructDesign(const Context& context, const ReconstructRequest& request) {
  return Describe(context, Assemble(context, request), request, "mosaic");
}

ReconstructResult SaveReconstruction(Context& context, const SaveReconstructionRequest& request) {
  const std::string id = RequireFreeDesignId(context.archive(), request.name);
  std::optional<Assembly> assembly;
  ReconstructResult result;
  {
    // A snapshot holds up removals, so it is given up before the wait for the writer.
    const Context reader = context.For(context.caller(), context.task(), Archive::Access::kRead);
    result = Describe(reader, assembly.emplace(Assemble(reader, request.reconstruction)),
                      request.reconstruction, id);
  }
  if (result.placed.empty())
    Fail(ErrorKind::kBadInput,
         "no two of these sherds overlap surely enough, so nothing was saved");
  StoreAsDesign(context, *assembly, id, context.caller().Signature(request.by));
  result.saved = id;
  return result;
}

}  // namespace ostraca
