#pragma once

// The networks' shape and their weights file. Checking one needs no LibTorch.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/fields.h"

namespace ostraca {

struct Convolution {
  int inputs;
  int outputs;
  int size;
  int stride = 1;
};

// In the order in which features/segmentation/network/network.cc applies them.
// clang-format off
inline constexpr std::array<Convolution, 21> kConvolutions{{
    // Step I's encoders, at 0.5, 1, 2 and 4 mm a pixel,
    {3, 16, 4, 2}, {16, 16, 3},
    {16, 40, 4, 2}, {40, 40, 3},
    {40, 64, 4, 2}, {64, 64, 3},
    {64, 80, 4, 2}, {80, 80, 3},
    // its decoders, back to 0.5 mm, and its outputs.
    {80, 64, 1}, {64, 64, 3},
    {64, 40, 1}, {40, 40, 3},
    {40, 16, 1}, {16, 16, 3},
    {16, 4, 3},
    // Step II.
    {7, 8, 3}, {8, 16, 4, 2}, {16, 16, 3}, {16, 16, 3}, {16, 8, 1}, {8, 1, 1},
}};
// clang-format on

// Among the program's data files.
inline constexpr std::string_view kShippedWeights = "curves.weights";

struct Weights {
  std::string note;  // How they were made.
  std::vector<std::vector<float>> tensors;
  OSTRACA_FIELDS(note, tensors)
};

// A line that names the format, the SHA-256 of the rest, and the values.
[[nodiscard]] Bytes EncodeWeights(const Weights& weights);

// The first digits of the SHA-256 that a file states, which name its weights. Nothing is checked.
[[nodiscard]] std::string WeightsId(ByteView file);

// Throws kBadInput, naming the file, if it is damaged or was made for other networks.
[[nodiscard]] Weights DecodeWeights(const std::string& name, ByteView bytes);

}  // namespace ostraca
