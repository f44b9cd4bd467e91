#include "features/read/readers.h"

#include "base/error.h"

namespace ostraca {

Surface ReadSurface(const SourceFile& file) {
  const Format format = FormatOf(file.name);
  CheckOpening(format, file.bytes.size(), file.bytes);
  switch (format) {
    case Format::kPoints:
    case Format::kTable:
      return Clean(ReadPoints(file.bytes, format));
    case Format::kPly:
      return Clean(ReadPly(file.bytes));
    case Format::kObj:
      return Clean(ReadObj(file.bytes));
    case Format::kStl:
      return Clean(ReadStl(file.bytes));
    case Format::kOff:
      return Clean(ReadOff(file.bytes));
    case Format::kGltf:
    case Format::kGlb:
      return Clean(ReadGltf(file));
    default:
      Fail(ErrorKind::kNotAScan, "is a picture, not a point file or mesh");
  }
}

}  // namespace ostraca
