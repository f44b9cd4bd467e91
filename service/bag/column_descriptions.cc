#include "service/bag/column_descriptions.h"

#include <map>

namespace ostraca {

std::string_view DescribeBagTable(const std::string& name) {
  // clang-format off
  static const std::map<std::string, std::string_view> kAll{
    {"", "Each file below originals/ is a scan or drawing as it was added, or a companion of one. Text that a spreadsheet would take for a formula has an apostrophe before it, which is no part of it."},
    {"objects", "The scanned objects and the drawn designs."},
    {"files", "Each object's original, and then its companions, such as buffers, materials and textures. The sherds of a tray share theirs."},
    {"settings", "What people have stated about how a file is to be read."},
    {"regions", "Named parts of objects, in the frame and units of their files."},
    {"decisions", "The history of people's decisions on pairs, oldest first."},
    {"reconstructions", "For each design that was rebuilt from sherds, the strokes of the paddle that went into it."},
    {"catalogue", "The museum's own fields. A column that is marked as withheld was hidden from the archive's read-only users."},
  };
  // clang-format on
  return kAll.at(name);
}

std::string_view DescribeBagColumn(const std::string& name) {
  // clang-format off
  static const std::map<std::string, std::string_view> kAll{
    {"id", "The id of an object, or design: and that of a design."},
    {"kind", "sherd, relief or design."},
    {"original", "The path of its original. Empty if that was left out, since it may show a location or something restricted."},
    {"fingerprint", "Of the original that this concerns: its SHA-256 or, if it has buffers, the SHA-256 of its own and theirs, joined as text."},
    {"added_as", "The id that its file was added under, which the sherds of a tray share."},
    {"added_at", "When it was added."},
    {"mm_per_unit", "The length of one of the file's units or pixels. Empty if that is unknown."},
    {"side", "The axis of a 3D file that the decorated face looks along, or the side of a vessel."},
    {"polarity", "The tone of a picture that is raised on the sherd."},
    {"extent.width_mm", "The width of the decorated face, laid flat."},
    {"extent.height_mm", "Its height."},
    {"extent.area_mm2", "Its area."},
    {"tray.number", "Its number, if the file shows several."},
    {"tray.outline", "The corners of a polygon around it, in the file's frame and units."},
    {"tray.normal", "The normal of that polygon's plane."},
    {"tray.on_floor", "Whether the tray itself was scanned."},
    {"tray.page", "Its page, from 1; or 0 if the file has only one."},
    {"path", "Where the file is, below the folder of this description."},
    {"name", "The name as it was given. That of a companion is the one by which the original refers to it."},
    {"sha256", "The file's SHA-256."},
    {"bytes", "The file's size."},
    {"stated.units", "The unit of a 3D file."},
    {"stated.face", "The side that is decorated; see side in the table of objects."},
    {"stated.kind", "sherd, relief or rubbing."},
    {"stated.mm_per_px", "The size of a pixel."},
    {"stated.mm_per_level", "The height of one grey level of a depth image."},
    {"stated.polarity", "The tone that is raised: light or dark."},
    {"stated.approximate_scale", "Whether a drawing's scale is only approximate."},
    {"stated.mm_per_unit", "Any other unit of a 3D file."},
    {"stated.length_mm", "The object's greatest length, in place of any other scale."},
    {"stated.columns", "The columns of a point file that are x, y and z."},
    {"stated.page", "The page of a picture, from 1."},
    {"points", "The region is all within the radius of any of these points."},
    {"radius", "That radius, or 0."},
    {"vertices", "Or the region is these vertices, counted from 0 in the file's order."},
    {"center", "The centre of a sphere around the region."},
    {"reach", "That sphere's radius."},
    {"by", "Who did this."},
    {"at", "When."},
    {"first", "An id, or region: and the name of a region."},
    {"second", "The other end, likewise."},
    {"ruling", "confirmed, rejected or withdrawn."},
    {"relation", "What the two have in common: design, paddle, mould or vessel."},
    {"stands", "Whether it still holds, with no later decision in its place."},
    {"note", "The decider's own words, unless notes were left out."},
    {"pose.x_mm", "Where the centre of the first's face lies: this far right of the top left corner of the drawing, or of the centre of the other sherd's face."},
    {"pose.y_mm", "And this far down."},
    {"pose.turn_deg", "It is turned clockwise by this."},
    {"pose.scale", "It is enlarged by this."},
    {"pose.mirrored", "Whether it is mirrored from left to right, before it is turned."},
    {"transform", "For reliefs and regions: the 4 x 4 matrix, by rows, from the first's file to the second's."},
    {"first_fingerprint", "The fingerprint of the first's original that was looked at."},
    {"second_fingerprint", "And that of the second's."},
    {"made_with.version", "The version of Ostraca in which it was decided."},
    {"made_with.weights", "The start of the SHA-256 of its networks' weights."},
    {"made_with.features", "The versions of its features."},
    {"made_with.options", "The options of the search that was looked at."},
    {"design", "The design that was rebuilt."},
    {"piece", "The connected part of the drawing that the stroke is in, from 1."},
    {"anchor_mm", "Where the pose is surest, from the centre of the sherd's face."},
    {"part", "If not empty, the polygon of the sherd that was used, from that centre."},
    {"size_px", "The width and height of the mosaic, at 0.25 mm a pixel."},
    {"features", "The versions of the sherds' features."},
    {"is_retouched", "Whether a person has replaced the drawing since."},
  };
  // clang-format on
  return kAll.at(name);
}

}  // namespace ostraca
