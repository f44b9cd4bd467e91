#pragma once

#include <optional>

#include "features/shape/skin.h"

namespace ostraca {

// The side from which to show an object first: a disc that just holds it, looking along `facing`
// if that is known, and else along the axis that shows the most relief.
[[nodiscard]] Disc FrontOf(const Skin& skin, const std::optional<cv::Vec3f>& facing);

}  // namespace ostraca
