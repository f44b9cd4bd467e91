#pragma once

// People's own tracings of stored sherds.

#include <opencv2/core/mat.hpp>
#include <string>

#include "features/extracted_object.h"
#include "io/source.h"
#include "store/archive.h"

namespace ostraca {

class Service;

struct MaskedSherd {
  std::string id;
  CurveSegmentation tracing;
  cv::Mat1b truth;  // On the tracing's pixels.
};

// A mask is a PNG file, white on the ridges, whose name is a sherd's id with or without `-mask`. It
// has the size of the mask that `segment` writes, or of the sherd's depth image if that was not
// unrolled. Throws kNotFound or kBadInput; the caller puts the file's name first.
[[nodiscard]] MaskedSherd ReadMask(const Service& service, const NamedBytes& mask);

}  // namespace ostraca
