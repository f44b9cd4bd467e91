#pragma once

// The networks' layer shapes and their weights file.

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

// In the order of the weights file. Enum Block in unet.h names the rows.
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

// The name of the default weights among the program's data files.
inline constexpr std::string_view kShippedWeights = "curves.weights";

struct Weights {
  std::string note;                         // How they were made.
  std::vector<std::vector<float>> tensors;  // A kernel and then a bias for each convolution.
  OSTRACA_FIELDS(note, tensors)
};

// A line that names the format, the SHA-256 of the rest, and the values.
[[nodiscard]] Bytes EncodeWeights(const Weights& weights);

// A short id: the first digits of the SHA-256 in the file's header, which is not verified.
[[nodiscard]] std::string WeightsId(ByteView file);

// Throws kBadInput, naming the file, if it is damaged or was made for other networks.
[[nodiscard]] Weights DecodeWeights(const std::string& name, ByteView bytes);

}  // namespace ostraca
