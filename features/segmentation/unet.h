#pragma once

// The two networks of Lu et al. (2018). Step I's is an encoder-decoder with additive skip
// connections, like U-Net (Ronneberger et al. 2015). Step II's is a small fully convolutional one.
// docs/model.md says how they differ from the paper's.

#include <cstddef>
#include <cstdint>

#include "features/learned/layers.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// An input's sides must be multiples of the stride. No output depends on input further away than
// the receptive radius.
inline constexpr int kNetworkStridePx = 16;
inline constexpr int kReceptiveRadiusPx = 112;

// The output channels. Those that stand for probabilities are logits.
enum OutputChannel : std::uint8_t {
  kSkeletonHeat,  // Step I: the skeleton heat map.
  kHalfWidthMm,   // Step I: the scale, as half the ridge's width.
  kRidge,         // Step I: whether the pixel is on a ridge.
  kRestored,      // Step I: the clean drawing, regressed. It is not in the paper.
  kRefinedHeat,   // Step II: 1 / (1 + the distance to the true skeleton), equation 3.
  kChannels,
};

// How the layers are connected. `Operations` runs them: with the project's own kernel in
// segmenter.cc, and with LibTorch in training/unet.cc.
template <class Operations>
struct CurveNetworks {
  using Image = Operations::Image;

  // The row of kConvolutions at which each block starts. Encoders and decoders have two rows.
  enum Block : std::uint8_t {
    kEncoder1 = 0,
    kEncoder2 = 2,
    kEncoder3 = 4,
    kEncoder4 = 6,
    kDecoder3 = 8,
    kDecoder2 = 10,
    kDecoder1 = 12,
    kHead = 14,
    kRefinerStem,
    kRefinerEncoder,
    kRefinerContext = kRefinerEncoder + 2,
    kRefinerProjection,
    kRefinerHead,
  };
  static_assert(kRefinerHead + 1 == kConvolutions.size());

  // Step I: the first four channels, at half the input's resolution.
  [[nodiscard]] Image Detect(const Image& inputs) const {
    const Image half_mm = Encode(kEncoder1, inputs);
    const Image one_mm = Encode(kEncoder2, half_mm);
    const Image two_mm = Encode(kEncoder3, one_mm);
    const Image x = Decode(kDecoder3, Encode(kEncoder4, two_mm), two_mm);
    return Linear(kHead, Decode(kDecoder1, Decode(kDecoder2, x, one_mm), half_mm));
  }

  // Step II: what to add to Step I's heat map. Its input is the first one at half the resolution,
  // and the tanh of half of what was detected.
  [[nodiscard]] Image Correction(const Image& inputs, const Image& detected) const {
    const Image stem = Rectified(kRefinerStem, Operations::RefinerInput(inputs, detected));
    const Image context =
        Linear(kRefinerProjection, Rectified(kRefinerContext, Encode(kRefinerEncoder, stem)));
    return Linear(kRefinerHead, Operations::Relu(Operations::AddUpsampled(stem, context)));
  }

  [[nodiscard]] Image Linear(std::size_t layer, const Image& x) const {
    return operations.Convolve(layer, x, Activation::kNone);
  }
  [[nodiscard]] Image Rectified(std::size_t layer, const Image& x) const {
    return operations.Convolve(layer, x, Activation::kRelu);
  }
  // Halves the resolution.
  [[nodiscard]] Image Encode(std::size_t layer, const Image& x) const {
    return Rectified(layer + 1, Rectified(layer, x));
  }
  // Doubles the resolution and adds the skip connection.
  [[nodiscard]] Image Decode(std::size_t layer, const Image& x, const Image& skip) const {
    return Rectified(layer + 1, Operations::AddUpsampled(skip, Linear(layer, x)));
  }

  Operations operations;
};

}  // namespace ostraca
