#pragma once

#include <map>
#include <memory>

#include "matching/mosaic/maps.h"
#include "matching/mosaic/reconstruction.h"
#include "service/lookup.h"
#include "store/curation/reconstructions.h"

namespace ostraca {

using Region = std::vector<std::array<double, 2>>;

// Stored sherds, and the pieces of a design that they are put together in.
class Assembly {
 public:
  struct Member {
    Record record;
    Region region;  // If not empty, only this part of it is used; see SearchRequest.
    std::unique_ptr<MosaicSherd> sherd;  // None if it shows no ridges.
  };

  // Loads the members' sherds, and places none.
  Assembly(const Context& context, std::vector<Member> members);
  // As it was saved, without the sherds that have been held, removed or replaced since.
  Assembly(const Context& context, const SavedReconstruction& saved);

  // Puts the sherds together. Each of `moved` is a member's index, and the rank of the other pose
  // that it is to take; see PlaceElsewhere.
  void Build(const std::map<std::size_t, std::size_t>& moved, const TaskContext& task);

  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] const std::vector<Mosaic>& pieces() const { return pieces_; }
  // The index of the piece that a member is in.
  [[nodiscard]] std::optional<std::size_t> FindPiece(const Member& member) const;
  [[nodiscard]] MosaicMaps Maps() const { return MapMosaic(ListStrokes(pieces_), size_); }
  // With its strokes and size only.
  [[nodiscard]] SavedReconstruction ToSaved() const;

 private:
  std::vector<Member> members_;
  std::vector<Mosaic> pieces_;
  cv::Size size_;
};

}  // namespace ostraca
