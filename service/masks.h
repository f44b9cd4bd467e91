#pragma once

// Ground-truth curve masks that people have drawn for stored sherds.

#include <string>

#include "service/context.h"

namespace ostraca {

struct MaskedSherd {
  std::string id;
  CurveSegmentation segmentation;
  cv::Mat1b truth;  // On the height map's pixels.
};

// A mask is a PNG file, white on the ridges, whose name is a sherd's id with or without `-mask`. It
// has the size of the mask that `segment` writes, or of the sherd's depth image if that was not
// unrolled. Throws kNotFound or kBadInput; the caller puts the file's name first.
[[nodiscard]] MaskedSherd ReadMask(const Context& context, const NamedBytes& mask);

}  // namespace ostraca
