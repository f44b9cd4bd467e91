#include "query/decoys.h"

#include <opencv2/core.hpp>

#include "base/binary.h"
#include "base/files.h"
#include "base/installation.h"
#include "features/simulate/face.h"
#include "query/chance.h"

namespace ostraca {
namespace {

constexpr std::uint64_t kDesigns = 24;
constexpr std::uint64_t kSherds = 24;
// Far from the seeds of any simulated collection.
constexpr std::uint64_t kFirstSeed = 0xDEC0'0000'0000;

Pattern PatternOf(const Relief& relief) {
  const Field field = FieldOf(relief);
  return {field, CutPatches(field, {})};
}

}  // namespace

Bytes MakeDecoysFile() {
  Decoys decoys;
  for (std::uint64_t i = 0; i < kDesigns; ++i) {
    const cv::Mat1b lines(SimulateDesign(kFirstSeed + i).drawing > 127);
    decoys.designs.push_back(PatternOf(ReliefOfDrawing(lines, kSimulatedMmPerPx)));
  }
  for (std::uint64_t i = kDesigns; i < kDesigns + kSherds; ++i) {
    Random random(kFirstSeed + i);
    const SimulatedFace face =
        SimulateFace(SimulateDesign(kFirstSeed + i), {.max_area_mm2 = 1500}, random);
    Pattern& sherd = decoys.sherds.emplace_back(PatternOf({face.height_mm, face.mask}));
    sherd.chance = ChanceOnDecoys(sherd.field, decoys);
  }
  return ToBytes(ToBinary(decoys));
}

const Decoys& TheDecoys() {
  static const auto kDecoys =
      FromBinary<Decoys>(std::string(AsText(ReadFile(DataFile("decoys.bin")))));
  return kDecoys;
}

}  // namespace ostraca
