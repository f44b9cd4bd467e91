#pragma once

#include <map>
#include <string>

#include "base/fields.h"

namespace ostraca {

// The provenance of a result, a figure or a decision.
struct MadeWith {
  std::string version;   // Of the program.
  std::string weights;   // See WeightsId.
  std::string features;  // See FormatFeatureVersion.
  // The members of the request that were set, by their paths, such as `options.mirror`.
  std::map<std::string, std::string> options;
  OSTRACA_FIELDS(version, weights, features, options)
};

}  // namespace ostraca
