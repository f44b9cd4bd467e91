#include "service/provenance.h"

#include <algorithm>

#include "store/curation/reconstructions.h"

namespace ostraca {

std::optional<Provenance> DescribeProvenance(const Archive& archive, const Record& record) {
  const std::optional<SavedReconstruction> saved = FindReconstruction(archive, record.key);
  if (!saved) return std::nullopt;
  Provenance provenance{{},
                        saved->made_with,
                        saved->by,
                        saved->at,
                        saved->drawn.sha256 != record.current.original.file.sha256};
  for (const SavedStroke& stroke : saved->strokes) {
    const std::optional<Record> sherd = archive.Find(stroke.sherd);
    if (sherd && std::ranges::count(provenance.sherds, sherd->id, &SourceSherd::object) == 0)
      provenance.sherds.push_back({sherd->id, stroke.piece, stroke.pose});
  }
  return provenance;
}

}  // namespace ostraca
