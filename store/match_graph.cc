#include "store/match_graph.h"

#include <algorithm>
#include <string>

#include "base/binary.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

std::string CoverageKey(const Archive& archive) { return "matched/" + archive.Stamp(Kind::kSherd); }

std::string EdgeKey(std::uint64_t from, std::uint64_t to) {
  return keys::Numbered(keys::OfEdges(from), to);
}

void PutBothEnds(const Edge& there, const Edge& back, WriteBatch& edits) {
  edits.push_back(
      {ColumnFamily::kDerived, EdgeKey(back.other.serial, there.other.serial), ToBinary(there)});
  edits.push_back(
      {ColumnFamily::kDerived, EdgeKey(there.other.serial, back.other.serial), ToBinary(back)});
}

}  // namespace

GraphCoverage LoadCoverage(const Archive& archive) {
  const std::optional<std::string> value =
      archive.database().Get(ColumnFamily::kDerived, CoverageKey(archive));
  return value ? FromBinary<GraphCoverage>(*value) : GraphCoverage();
}

Edit PutCoverage(const Archive& archive, const GraphCoverage& coverage) {
  return {ColumnFamily::kDerived, CoverageKey(archive), ToBinary(coverage)};
}

std::vector<Edge> LoadEdges(const Archive& archive, std::uint64_t serial) {
  std::vector<Edge> edges;
  archive.database().ForEach(
      ColumnFamily::kDerived, keys::OfEdges(serial),
      [&](auto /*other*/, auto value) { edges.push_back(FromBinary<Edge>(std::string(value))); });
  std::ranges::stable_sort(edges, std::greater(), [](const Edge& it) { return it.match.log_odds; });
  return edges;
}

std::optional<Edge> LoadEdge(const Archive& archive, std::uint64_t from, std::uint64_t to) {
  const std::optional<std::string> value =
      archive.database().Get(ColumnFamily::kDerived, EdgeKey(from, to));
  return value ? std::optional(FromBinary<Edge>(*value)) : std::nullopt;
}

void PutSherdEdge(const LiveObject& sherd, const Edge& edge, const PairMatch& reverse,
                  WriteBatch& edits) {
  PutBothEnds(edge, {sherd, false, reverse}, edits);
}

void PutDesignEdges(const LiveObject& sherd, const std::vector<Edge>& designs, WriteBatch& edits) {
  for (std::size_t i = 0; i < designs.size(); ++i) {
    const float log_odds = designs[i].match.log_odds;
    const float rival = designs.size() > 1 ? designs[i == 0 ? 1 : 0].match.log_odds : 0;
    PutBothEnds(designs[i], {sherd, false, {log_odds}, log_odds - rival}, edits);
  }
}

void EraseEdge(std::uint64_t a, std::uint64_t b, WriteBatch& edits) {
  edits.push_back({ColumnFamily::kDerived, EdgeKey(a, b)});
  edits.push_back({ColumnFamily::kDerived, EdgeKey(b, a)});
}

void EraseEdges(const Database& database, std::uint64_t serial, WriteBatch& edits) {
  database.ForEach(ColumnFamily::kDerived, keys::OfEdges(serial), [&](auto other, auto /*value*/) {
    EraseEdge(serial, keys::ToNumber(other), edits);
  });
}

}  // namespace ostraca
