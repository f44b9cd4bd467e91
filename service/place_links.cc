// The part of distribution.h that finds what two places share.

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "service/attribution.h"
#include "service/catalog.h"
#include "service/distribution.h"
#include "service/made_with.h"

namespace ostraca {
namespace {

using PlacePair = std::pair<std::size_t, std::size_t>;

// A design, paddle or vessel, with its sherds by place.
struct Item {
  Relation relation;
  LinkStatus status;
  const AttributedDesign* design;
  bool names_design;
  std::map<std::size_t, std::vector<std::string>> sherds;
};

// Finds what each pair of places shares. An item is kept once, however many pairs share it.
class Linker {
 public:
  Linker(const Archive& archive, const Attribution& all, bool only_confirmed) : all_(all) {
    const Partition paddles(archive, Relation::kPaddle);
    const Partition vessels(archive, Relation::kVessel);
    for (const AttributedDesign& design : all.designs) {
      std::set<PlacePair> linked;
      AddConfirmed(design, Relation::kVessel, vessels, linked);
      AddConfirmed(design, Relation::kPaddle, paddles, linked);
      linked.clear();
      AddConfirmed(design, Relation::kDesign, all.confirmed, linked);
      if (only_confirmed) continue;
      Item proposed{Relation::kDesign, LinkStatus::kProposed, &design, true};
      for (const AttributedSherd& sherd : design.sherds)
        proposed.sherds[sherd.place].push_back(sherd.id);
      Add(std::move(proposed), linked);
    }
  }

  // The strongest first, without what they share.
  [[nodiscard]] std::vector<std::pair<PlacePair, PlaceLink>> Count() const {
    std::vector<std::pair<PlacePair, PlaceLink>> links;
    for (const auto& [pair, items] : shared_) {
      PlaceLink& link =
          links.emplace_back(pair, PlaceLink{all_.places[pair.first], all_.places[pair.second]})
              .second;
      for (const Item* item : items) {
        ++(item->relation == Relation::kVessel      ? link.vessels
           : item->relation == Relation::kPaddle    ? link.paddles
           : item->status == LinkStatus::kConfirmed ? link.confirmed_designs
                                                    : link.proposed_designs);
      }
    }
    std::ranges::stable_sort(links, std::greater(), [](const auto& it) {
      return std::tuple(it.second.vessels + it.second.paddles, it.second.confirmed_designs,
                        it.second.proposed_designs);
    });
    return links;
  }

  // What is confirmed comes first.
  [[nodiscard]] std::vector<SharedItem> Describe(const PlacePair& pair) const {
    std::vector<SharedItem> shared;
    for (const Item* item : shared_.at(pair)) {
      shared.push_back(
          {item->relation, item->status, item->names_design ? item->design->design : std::nullopt,
           item->design->group, item->sherds.at(pair.first), item->sherds.at(pair.second)});
    }
    std::ranges::stable_sort(shared, {}, &SharedItem::status);
    return shared;
  }

 private:
  void AddConfirmed(const AttributedDesign& design, Relation relation, const Partition& sets,
                    std::set<PlacePair>& linked) {
    std::map<std::uint64_t, Item> by_set;
    for (const AttributedSherd& sherd : design.sherds) {
      if (sets.Sherds(sherd.key).size() < 2) continue;
      by_set
          .try_emplace(sets.Find(sherd.key),
                       Item{relation, LinkStatus::kConfirmed, &design, sherd.is_confirmed})
          .first->second.sherds[sherd.place]
          .push_back(sherd.id);
    }
    // Two places may share several paddles of one design, but that design only once.
    std::vector<Item> items;
    items.reserve(by_set.size());
    for (auto& [set, item] : by_set) items.push_back(std::move(item));
    std::ranges::stable_partition(items, &Item::names_design);
    for (Item& item : items) {
      if (relation != Relation::kDesign) linked.clear();
      Add(std::move(item), linked);
    }
  }

  // To each pair of its places that is not among `linked`, which it then joins.
  void Add(Item item, std::set<PlacePair>& linked) {
    item.sherds.erase(0);
    if (item.sherds.size() < 2) return;
    const Item& kept = items_.emplace_back(std::move(item));
    for (auto first = kept.sherds.begin(); first != kept.sherds.end(); ++first) {
      for (auto second = std::next(first); second != kept.sherds.end(); ++second) {
        if (linked.emplace(first->first, second->first).second)
          shared_[{first->first, second->first}].push_back(&kept);
      }
    }
  }

  const Attribution& all_;
  std::deque<Item> items_;
  std::map<PlacePair, std::vector<const Item*>> shared_;
};

std::vector<LinkedPlace> CountSherds(const Attribution& all, bool only_confirmed) {
  std::map<std::size_t, LinkedPlace> counted;
  for (const AttributedDesign& design : all.designs) {
    for (const AttributedSherd& sherd : design.sherds) {
      if (sherd.place == 0) continue;
      LinkedPlace& place =
          counted.try_emplace(sherd.place, LinkedPlace{all.places[sherd.place]}).first->second;
      if (sherd.is_confirmed || !only_confirmed)
        ++(sherd.is_confirmed ? place.confirmed_sherds : place.proposed_sherds);
    }
  }
  std::vector<LinkedPlace> places;
  places.reserve(counted.size());
  for (auto& [index, place] : counted) places.push_back(std::move(place));
  return places;
}

std::string XmlData(std::string_view key, const auto& value) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, EscapeXml(fmt::format("{}", value)));
}

std::string NameDesigns(const PlaceLink& link, LinkStatus status) {
  std::vector<std::string> names;
  for (const SharedItem& it : link.shared) {
    if (it.relation == Relation::kDesign && it.status == status)
      names.push_back(
          it.design.value_or(it.group ? "group:" + *it.group : "(not confirmed which)"));
  }
  return JoinIds(names);
}

}  // namespace

LinksResult LinkPlaces(const Context& context, const DistributionRequest& request) {
  const Attribution all = AttributeSherds(context, request, true);
  const Linker linker(context.archive(), all, request.confirmed);
  LinksResult result{.by = all.column,
                     .places = CountSherds(all, request.confirmed),
                     .warnings = all.warnings,
                     .notices = SplitRemedies(all.warnings),
                     .made_with = all.made_with};
  auto links = linker.Count();
  CutPage(links, request, result);
  for (auto& [pair, link] : links) {
    link.shared = linker.Describe(pair);
    result.links.push_back(std::move(link));
  }
  return result;
}

NamedBytes ExportLinks(const Context& context, const DistributionRequest& request) {
  const std::string query = FormatQuery("links", request);
  Table table{{"first", "second", "relation", "status", "design", "group", "first_sherds",
               "second_sherds", "query"}};
  const CatalogAppender catalog(context, "design.", table);
  std::map<std::optional<std::string>, std::uint64_t> keys;
  for (const auto& [id, key] : context.archive().Ids(Collection::kDesigns)) keys[id] = key;
  for (const PlaceLink& link : LinkPlaces(context, request).links) {
    for (const SharedItem& it : link.shared) {
      table.rows.push_back({{link.first},
                            {link.second},
                            PlainCell(NameOf(it.relation)),
                            PlainCell(NameOf(it.status)),
                            {it.design.value_or("")},
                            {it.group.value_or("")},
                            {JoinIds(it.first_sherds)},
                            {JoinIds(it.second_sherds)},
                            {query}});
      catalog.Append(keys[it.design], table.rows.back());
    }
  }
  return {"links.csv", ToBytes(ToCsvFile(table))};
}

NamedBytes ExportGraphMl(const Context& context, const DistributionRequest& request) {
  const LinksResult result = LinkPlaces(context, request);
  std::string xml =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto declare = [&](const char* on, const char* type,
                           std::initializer_list<const char*> names) {
    for (const char* name : names)
      xml += fmt::format("<key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n",
                         name, on, type);
  };
  declare("graph", "string", {"query", "made_with"});
  declare("node", "string", {"label"});
  declare("node", "int", {"confirmed_sherds", "proposed_sherds"});
  declare("edge", "int", {"confirmed_designs", "proposed_designs", "paddles", "vessels"});
  declare("edge", "string", {"status", "confirmed", "proposed"});
  xml += fmt::format("<graph edgedefault=\"undirected\">\n{}\n{}\n",
                     XmlData("query", FormatQuery("links", request)),
                     XmlData("made_with", FormatMadeWith(result.made_with)));
  std::map<std::string, std::size_t> nodes;
  for (const auto& [value, confirmed, proposed] : result.places) {
    xml +=
        fmt::format("<node id=\"n{}\">{}{}{}</node>\n",
                    nodes.emplace(value, nodes.size()).first->second, XmlData("label", value),
                    XmlData("confirmed_sherds", confirmed), XmlData("proposed_sherds", proposed));
  }
  for (const PlaceLink& link : result.links) {
    xml += fmt::format("<edge source=\"n{}\" target=\"n{}\">", nodes.at(link.first),
                       nodes.at(link.second)) +
           XmlData("confirmed_designs", link.confirmed_designs) +
           XmlData("proposed_designs", link.proposed_designs) + XmlData("paddles", link.paddles) +
           XmlData("vessels", link.vessels) +
           XmlData("status", NameOf(link.shared.front().status)) +
           XmlData("confirmed", NameDesigns(link, LinkStatus::kConfirmed)) +
           XmlData("proposed", NameDesigns(link, LinkStatus::kProposed)) + "</edge>\n";
  }
  return {"links.graphml", ToBytes(xml + "</graph>\n</graphml>\n")};
}

}  // namespace ostraca
