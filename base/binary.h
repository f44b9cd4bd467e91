#pragma once

// A compact binary form of every type that declares OSTRACA_FIELDS, for derived data and for
// messages to the worker. It has no field names: only the version that wrote it can read it.

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <opencv2/core/mat.hpp>
#include <sstream>
#include <string>
#include <utility>

#include "base/fields.h"

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
namespace cereal {

template <class Archive, ostraca::HasFields T>
void serialize(Archive& archive, T& value) {
  value.WithFields(archive);
}

template <class Archive, class Pixel>
void serialize(Archive& archive, cv::Mat_<Pixel>& image) {
  int rows = image.rows;
  int cols = image.cols;
  archive(rows, cols);
  if constexpr (Archive::is_loading::value) image = cv::Mat_<Pixel>(rows, cols);
  using Channel = typename cv::DataType<Pixel>::channel_type;
  const cv::Mat whole = image.isContinuous() ? image : image.clone();
  archive(binary_data(reinterpret_cast<Channel*>(whole.data), image.total() * sizeof(Pixel)));
}

}  // namespace cereal
// NOLINTEND(readability-identifier-naming)

namespace ostraca {

template <class T>
[[nodiscard]] std::string ToBinary(const T& value) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

// Throws cereal::Exception if `binary` ends early.
template <class T>
[[nodiscard]] T FromBinary(std::string binary) {
  std::istringstream stream(std::move(binary));
  T value;
  cereal::PortableBinaryInputArchive{stream}(value);
  return value;
}

}  // namespace ostraca
