#include "matching/pattern/descriptor_agreement.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "matching/pattern/descriptor_agreement.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 16> kFloats;
constexpr hn::CappedTag<std::int32_t, 16> kInts;
constexpr std::size_t kLanes = MaxLanes(kFloats);

constexpr float kRadiusMm = 2.5F;
constexpr float kMaxHalfTurns = 32.0F / 180;
// What a sherd is expected to reach, over the root of its number of keypoints. With this, sherds of
// all sizes have scores on one scale.
constexpr float kAllowance = 0.57F;

// With `sign` -1, the first descriptor is rotated by 180°.
int Dot(const std::int8_t* a, const std::int8_t* b, int sign) {
  constexpr int kHalf = kDescriptorSize / 2;
  int even = 0;
  int odd = 0;
  for (int i = 0; i < kHalf; ++i) even += a[i] * b[i];
  for (int i = kHalf; i < kDescriptorSize; ++i) odd += a[i] * b[i];
  return even + sign * odd;
}

// Keypoints sorted by the cells of a grid, so that those near a point lie in two short runs.
class KeypointGrid {
 public:
  explicit KeypointGrid(const std::vector<Keypoint>& keypoints)
      : xs_(keypoints.size() + kLanes),
        ys_(xs_.size()),
        half_turns_(xs_.size()),
        rows_(keypoints.size()) {
    cv::Point2f last;
    for (const Keypoint& it : keypoints)
      last = {std::max(last.x, it.x_mm), std::max(last.y, it.y_mm)};
    size_ = {CellOf(last.x) + 2, CellOf(last.y) + 2};
    const auto index_of = [&](const Keypoint& it) {
      return Index(CellOf(it.x_mm), CellOf(it.y_mm));
    };
    starts_.resize(static_cast<std::size_t>(size_.area()) + 1);
    for (const Keypoint& it : keypoints) ++starts_[index_of(it)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (int row = 0; const Keypoint& it : keypoints) {
      const std::uint32_t i = --starts_[index_of(it)];
      xs_[i] = it.x_mm;
      ys_[i] = it.y_mm;
      half_turns_[i] = it.rotation_rad * std::numbers::inv_pi_v<float>;
      rows_[i] = row++;
    }
  }

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] int RowOf(std::int32_t entry) const {
    return rows_[static_cast<std::size_t>(entry / 2)];
  }

  // Writes an entry for each keypoint that is near this one in position and, up to a half turn, in
  // direction. The entry is odd if it is turned by that. Returns their number, and may write a
  // vector's worth beyond them.
  HWY_INLINE std::size_t ListNear(cv::Point2f at, float rotation_rad, std::int32_t* entries) const {
    const int column = std::min(CellOf(at.x - kRadiusMm), size_.width - 2);
    const int top = std::min(CellOf(at.y - kRadiusMm), size_.height - 2);
    std::size_t count = 0;
    for (const int row : {top, top + 1}) {
      const std::uint32_t last = starts_[Index(column + 2, row)];
      std::uint32_t i = starts_[Index(column, row)];
      // One pass even for an empty run, so that the branch is predictable.
      do {  // NOLINT(cppcoreguidelines-avoid-do-while)
        const auto x = LoadU(kFloats, &xs_[i]) - Set(kFloats, at.x);
        const auto y = LoadU(kFloats, &ys_[i]) - Set(kFloats, at.y);
        const auto turns = LoadU(kFloats, &half_turns_[i]) -
                           Set(kFloats, rotation_rad * std::numbers::inv_pi_v<float>);
        const auto is_near = And(And(MulAdd(x, x, y * y) <= Set(kFloats, kRadiusMm * kRadiusMm),
                                     Abs(turns - Round(turns)) <= Set(kFloats, kMaxHalfTurns)),
                                 FirstN(kFloats, last - i));
        const auto entry =
            Or(hn::ShiftLeft<1>(Iota(kInts, 0) + Set(kInts, static_cast<std::int32_t>(i))),
               And(NearestInt(turns), Set(kInts, 1)));
        StoreU(Compress(entry, RebindMask(kInts, is_near)), kInts, entries + count);
        count += CountTrue(kFloats, is_near);
        i += kLanes;
      } while (i < last);
    }
    return count;
  }

 private:
  [[nodiscard]] static int CellOf(float mm) {
    return static_cast<int>(std::clamp(mm * (0.5F / kRadiusMm), 0.0F, 1e4F));
  }
  [[nodiscard]] std::size_t Index(int x, int y) const {
    return static_cast<std::size_t>(cv::Point(x, y).dot({1, size_.width}));
  }

  cv::Size size_;
  std::vector<std::uint32_t> starts_;
  std::vector<float> xs_;
  std::vector<float> ys_;
  std::vector<float> half_turns_;
  std::vector<int> rows_;
};

// Raises each moving keypoint's product to that with the best fixed one where the warp puts it. All
// pairs are listed first, which keeps unpredictable branches out of both loops.
void RaiseProducts(const LocalFeatures& moving, const LocalFeatures& fixed,
                   const KeypointGrid& grid, const FreeFormDeformation& warp,
                   std::vector<int>& products) {
  thread_local std::vector<std::int32_t> entries;
  thread_local std::vector<std::int32_t> owners;
  const float rotation_rad = warp.pose.RotationRad();
  std::size_t count = 0;
  for (int row = 0; const Keypoint& keypoint : moving.keypoints) {
    if (const std::size_t room = count + grid.size() + 2 * kLanes; entries.size() < room) {
      entries.resize(2 * room);
      owners.resize(2 * room);
    }
    const std::size_t last =
        count +
        grid.ListNear(warp(keypoint.At()), keypoint.rotation_rad + rotation_rad, &entries[count]);
    for (std::size_t i = count; i <= last; i += kLanes) StoreU(Set(kInts, row), kInts, &owners[i]);
    count = last;
    ++row;
  }
  for (std::size_t i = 0; i < count; ++i) {
    int& product = products[static_cast<std::size_t>(owners[i])];
    product =
        std::max(product, Dot(moving.descriptors[owners[i]],
                              fixed.descriptors[grid.RowOf(entries[i])], 1 - 2 * (entries[i] % 2)));
  }
}

float SumProducts(const std::vector<Keypoint>& keypoints, std::vector<int> products) {
  float cubes = 0;
  float places = 0;
  for (std::size_t i = 0; i < products.size(); ++i) {
    // The copies of one keypoint at several scales count once.
    if (i + 1 < products.size() && keypoints[i + 1].At() == keypoints[i].At()) {
      products[i + 1] = std::max(products[i + 1], products[i]);
      continue;
    }
    const float similarity =
        static_cast<float>(products[i]) / (kQuantizationScale * kQuantizationScale);
    cubes += similarity * similarity * similarity;
    ++places;
  }
  return std::sqrt(cubes) - kAllowance * std::sqrt(places);
}

// The warps are taken `together` at a time, and the best such group counts.
float AgreeBest(const LocalFeatures& moving, const LocalFeatures& fixed,
                std::span<const FreeFormDeformation> warps, std::size_t together) {
  const KeypointGrid grid(fixed.keypoints);
  float best = -HUGE_VALF;
  for (std::size_t first = 0; first < warps.size(); first += together) {
    std::vector<int> products(moving.keypoints.size());
    for (const FreeFormDeformation& warp : warps.subspan(first, together))
      RaiseProducts(moving, fixed, grid, warp, products);
    best = std::max(best, SumProducts(moving.keypoints, std::move(products)));
  }
  return best;
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(AgreeBest);

float DescriptorAgreement(const LocalFeatures& moving, const LocalFeatures& fixed,
                          std::span<const FreeFormDeformation> warps) {
  return HWY_DYNAMIC_DISPATCH(AgreeBest)(moving, fixed, warps, warps.size());
}

float BestDescriptorAgreement(const LocalFeatures& moving, const LocalFeatures& fixed,
                              std::span<const FreeFormDeformation> warps) {
  return HWY_DYNAMIC_DISPATCH(AgreeBest)(moving, fixed, warps, 1);
}

}  // namespace ostraca
#endif
