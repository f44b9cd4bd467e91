// PLY, in text or either byte order, with its elements and properties in any order.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/binary_cursor.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

using ReadNumber = double (*)(BinaryCursor&);

template <class Number>
double ReadAs(BinaryCursor& cursor) {
  return static_cast<double>(cursor.Read<Number>());
}

struct NumberType {
  std::string_view name;
  std::string_view sized_name;
  ReadNumber read;
};

constexpr std::array<NumberType, 10> kNumberTypes{{
    {"char", "int8", ReadAs<std::int8_t>},
    {"uchar", "uint8", ReadAs<std::uint8_t>},
    {"short", "int16", ReadAs<std::int16_t>},
    {"ushort", "uint16", ReadAs<std::uint16_t>},
    {"int", "int32", ReadAs<std::int32_t>},
    {"uint", "uint32", ReadAs<std::uint32_t>},
    {"long", "int64", ReadAs<std::int64_t>},
    {"ulong", "uint64", ReadAs<std::uint64_t>},
    {"float", "float32", ReadAs<float>},
    {"double", "float64", ReadAs<double>},
}};

struct Property {
  ReadNumber length = nullptr;  // Set for a list.
  ReadNumber value = nullptr;
  std::optional<std::size_t> axis;
  std::optional<std::size_t> normal_axis;
  bool is_corners = false;
};

struct Element {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<Property> properties;
};

struct Header {
  std::optional<std::endian> byte_order;  // None for text.
  std::vector<Element> elements;
};

ReadNumber ParseType(std::string_view name, const TextCursor& cursor) {
  for (const NumberType& type : kNumberTypes) {
    if (name == type.name || name == type.sized_name) return type.read;
  }
  cursor.Refuse("names a number type that PLY does not have");
}

Property ParseProperty(TextCursor& cursor, std::string_view element) {
  Property property;
  std::string_view type = cursor.Word();
  if (type == "list") {
    property.length = ParseType(cursor.Word(), cursor);
    type = cursor.Word();
  }
  property.value = ParseType(type, cursor);
  const std::string_view name = cursor.Word();
  if (property.length != nullptr) {
    property.is_corners = (element == "face" || element == "tristrips") &&
                          (name == "vertex_indices" || name == "vertex_index");
  } else if (const std::size_t at =
                 std::string_view("xyzXYZ").find(name.empty() ? ' ' : name.back());
             element == "vertex" && at != std::string_view::npos) {
    const std::string_view prefix = name.substr(0, name.size() - 1);
    if (prefix.empty()) property.axis = at % 3;
    if (prefix == "n" || prefix == "normal_") property.normal_axis = at % 3;
  }
  return property;
}

Header ParseHeader(TextCursor& cursor) {
  Header header;
  while (cursor.NextLine()) {
    const std::string_view keyword = cursor.Word();
    if (keyword == "end_header") return header;
    if (keyword == "format") {
      const std::string_view format = cursor.Word();
      if (format == "binary_little_endian") header.byte_order = std::endian::little;
      if (format == "binary_big_endian") header.byte_order = std::endian::big;
      if (!header.byte_order && format != "ascii") cursor.Refuse("names no PLY format");
    } else if (keyword == "element") {
      header.elements.push_back({.name = cursor.Word(), .count = cursor.Count()});
    } else if (keyword == "property") {
      if (header.elements.empty()) cursor.Refuse("comes before any element");
      Element& element = header.elements.back();
      element.properties.push_back(ParseProperty(cursor, element.name));
    }
  }
  Fail(ErrorKind::kBadInput, "ends inside its header; copy or export the scan again");
}

void CheckHeader(const Header& header) {
  for (const Element& element : header.elements) {
    if (element.name == "face") CheckStatedCount(element.count, kMaxFaces, "faces");
    if (element.name != "vertex") continue;
    CheckStatedCount(element.count, kMaxPoints, "points");
    const auto is_axis = [](const Property& property) { return property.axis.has_value(); };
    if (std::ranges::count_if(element.properties, is_axis) != 3) {
      Fail(ErrorKind::kBadInput, "does not give its vertices x, y and z; export the scan again");
    }
  }
}

std::uint64_t ToIndex(double number) {
  if (const auto index = AsIndex(number)) return *index;
  Fail(ErrorKind::kBadInput, "has {} as a count or index; export the scan again", number);
}

// Adds the next corner of a triangle strip, or ends the strip at -1. `corners` are those so far.
void ExtendStrip(double index, std::vector<std::uint64_t>& corners, RawSurface& surface) {
  if (index == -1) {
    corners.clear();
    return;
  }
  corners.push_back(ToIndex(index));
  const std::size_t count = corners.size();
  const std::size_t odd = count % 2;
  if (count >= 3)
    surface.AddPolygon(
        std::array{corners[count - 2 - odd], corners[count - 3 + odd], corners.back()});
}

// `next(type)` gives the file's next number, and `end_row()` is called after each row.
void ReadElement(const Element& element, const auto& next, const auto& end_row,
                 RawSurface& surface) {
  std::vector<std::uint64_t> corners;
  const bool is_vertex = element.name == "vertex";
  const bool is_strip = element.name == "tristrips";
  std::uint64_t row = 0;
  bool has_corners = true;
  try {
    for (; row < element.count && !element.properties.empty(); ++row) {
      FilePoint point{};
      FilePoint normal{};
      corners.clear();
      for (const Property& property : element.properties) {
        const std::uint64_t length = property.length ? ToIndex(next(property.length)) : 1;
        for (std::uint64_t i = 0; i < length; ++i) {
          const double value = next(property.value);
          if (property.axis) point.at(*property.axis) = value;
          if (property.normal_axis) normal.at(*property.normal_axis) = value;
          if (property.is_corners && is_strip) ExtendStrip(value, corners, surface);
          if (property.is_corners && !is_strip) corners.push_back(ToIndex(value));
        }
        if (property.is_corners) has_corners = length > 0;
      }
      if (is_vertex) surface.AddPoint(point);
      if (is_vertex && normal != FilePoint()) surface.AddNormal(normal);
      if (!is_strip) surface.AddPolygon(corners);
      end_row();
    }
    if (!has_corners && !is_strip)
      Fail(ErrorKind::kBadInput, "is an unfinished copy: its last faces are empty; copy it again");
  } catch (const EndOfFile&) {
    FailCutShort(element.name, row, element.count);
  }
}

[[noreturn]] void FailTrailingData() {
  Fail(ErrorKind::kBadInput, "holds more data than its header counts; export the scan again");
}

RawSurface ReadText(const Header& header, TextCursor& cursor) {
  RawSurface surface;
  const auto next_word = [&] {
    std::string_view word = cursor.Word();
    while (word.empty() && cursor.NextLine()) word = cursor.Word();
    return word;
  };
  const auto next = [&](ReadNumber /*type*/) {
    const std::string_view word = next_word();
    if (word.empty()) throw EndOfFile();
    const std::optional<double> number = ParseNumber(word);
    if (!number) cursor.Refuse("has something other than a number where one belongs");
    return *number;
  };
  // MeshLab may end a row with values that its header does not list.
  const auto end_row = [&] { cursor.SkipRestOfLine(); };
  for (const Element& element : header.elements) ReadElement(element, next, end_row, surface);
  if (ParseNumber(next_word())) FailTrailingData();
  return surface;
}

RawSurface ReadBinary(const Header& header, BinaryCursor cursor) {
  RawSurface surface;
  const auto next = [&](ReadNumber type) { return type(cursor); };
  for (const Element& element : header.elements) ReadElement(element, next, [] {}, surface);
  // Some writers end with a line break or padding.
  constexpr std::string_view kPadding("\0\r\n ", 4);
  if (AsText(cursor.rest()).find_first_not_of(kPadding) != std::string_view::npos)
    FailTrailingData();
  return surface;
}

}  // namespace

RawSurface ReadPly(ByteView bytes) {
  TextCursor cursor(AsText(bytes));
  const Header header = ParseHeader(cursor);
  CheckHeader(header);
  if (!header.byte_order) return ReadText(header, cursor);
  return ReadBinary(header, BinaryCursor(AsBytes(cursor.rest()), *header.byte_order));
}

}  // namespace ostraca
