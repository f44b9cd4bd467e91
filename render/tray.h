#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "features/extracted_object.h"

namespace ostraca {

struct NamedObject {
  std::string name;
  ExtractedObject extracted;
};

// The sherds of a tray as they lay, each labelled. Each must have a TrayPlace. `mm_per_unit` is the
// length of the file's unit.
[[nodiscard]] cv::Mat3b RenderTray(const std::vector<NamedObject>& sherds, double mm_per_unit);

}  // namespace ostraca
