#include "features/segmentation/weights.h"

#include <algorithm>
#include <cmath>

#include "base/binary.h"
#include "base/error.h"
#include "base/text.h"

namespace ostraca {
namespace {

constexpr std::string_view kMagic = "ostraca weights ";
// The number changes with the meaning of the networks' inputs or outputs.
constexpr std::string_view kFirstLine = "ostraca weights 1\n";
constexpr std::size_t kDigestSize = 64;

bool FitsNetworks(const Weights& weights) {
  std::vector<std::size_t> sizes;
  for (const Convolution& layer : kConvolutions) {
    sizes.push_back(static_cast<std::size_t>(layer.outputs) *
                    static_cast<std::size_t>(layer.inputs * layer.size * layer.size));
    sizes.push_back(static_cast<std::size_t>(layer.outputs));
  }
  return std::ranges::equal(weights.tensors, sizes, {}, &std::vector<float>::size);
}

}  // namespace

Bytes EncodeWeights(const Weights& weights) {
  const std::string values = ToBinary(weights);
  return ToBytes(std::string(kFirstLine) + Sha256(AsBytes(values)) + values);
}

std::string WeightsId(ByteView file) {
  return Printable(AsText(file).substr(std::min(file.size(), kFirstLine.size()), 12));
}

Weights DecodeWeights(const std::string& name, ByteView bytes) {
  const auto refuse = [&](std::string_view cause) {
    Fail(ErrorKind::kBadInput, "{}: {}", name, cause);
  };
  const std::string_view file = AsText(bytes);
  const std::string_view mismatch =
      "holds weights for other networks than this version's; train them again";
  if (!file.starts_with(kMagic)) refuse("is not a weights file, which `ostraca train` makes");
  if (!file.starts_with(kFirstLine)) refuse(mismatch);
  const std::string_view values =
      file.substr(std::min(file.size(), kFirstLine.size() + kDigestSize));
  if (Sha256(AsBytes(values)) != file.substr(kFirstLine.size(), kDigestSize)) {
    refuse("holds weights that are damaged or cut short; copy the file again");
  }
  auto weights = FromBinary<Weights>(std::string(values));
  if (!FitsNetworks(weights)) refuse(mismatch);
  for (const std::vector<float>& tensor : weights.tensors) {
    if (!std::ranges::all_of(tensor, [](float value) { return std::isfinite(value); })) {
      refuse("holds weights that are not numbers; train them again");
    }
  }
  return weights;
}

}  // namespace ostraca
