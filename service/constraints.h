#pragma once

#include "base/schema.h"

namespace ostraca {

// The members that a request must have, and the bounds of its numbers and lists. They are stated
// once, for the checks and for the API's description alike.

// Adds them to a schema from SchemaOf, and to those within it.
[[nodiscard]] Json Constrain(Json schema);

template <class T>
[[nodiscard]] const Json& RequestSchema() {
  static const Json kSchema = Constrain(SchemaOf<T>(Requiredness::kOptional));
  return kSchema;
}

}  // namespace ostraca
