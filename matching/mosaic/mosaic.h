#pragma once

#include <vector>

#include "matching/mosaic/blend.h"

namespace ostraca {

// Strokes in one frame, which together show part of a design. A sherd may have two.
class Mosaic {
 public:
  // What sherds are matched with.
  struct Target {
    Pattern pattern;
    cv::Point2f origin_mm;
  };

  Mosaic() = default;
  // `b_on_a` is the match of the second sherd as the moving one. The sherds must outlive the
  // mosaic.
  Mosaic(const MosaicSherd& a, const MosaicSherd& b, const PairMatch& b_on_a);

  [[nodiscard]] const std::vector<Stroke>& strokes() const { return strokes_; }
  // In the order in which they were added.
  [[nodiscard]] std::vector<const MosaicSherd*> Sherds() const;
  // The stroke that others bear out the most. The sherd must be in the mosaic.
  [[nodiscard]] const Stroke& MainStroke(const MosaicSherd& sherd) const;

  // As all sherds but `without` show it.
  [[nodiscard]] Target Describe(const MosaicSherd* without = nullptr) const;

  // Adds the match's impressions, in place of any strokes that the sherd had.
  void Place(const MosaicSherd& sherd, const PairMatch& match, const Target& target);
  // Adds a stroke that is only roughly right around `anchor_mm`; Refine then fits it.
  void PlaceRoughly(const MosaicSherd& sherd, const Sim2& pose, cv::Point2f anchor_mm);
  void Remove(const MosaicSherd& sherd);
  void Move(const Sim2& motion);

  // Weighs each stroke against the others again.
  void Reweigh();
  // Fits each stroke's deformation to the mean of the others, as in congealing (Learned-Miller
  // 2006), and weighs it again.
  void Refine();
  // The same after optimising all the poses together.
  void Adjust();

 private:
  void Update(Stroke& stroke, bool refines);

  std::vector<Stroke> strokes_;
};

}  // namespace ostraca
