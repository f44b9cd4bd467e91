#pragma once

#include "cli/command_line.h"
#include "service/similar.h"

namespace ostraca {

// Reads the file that the subject's name is the path of.
void LoadSubject(ObjectRef& subject, std::optional<Collection> only, const TaskContext& task);

// The name is taken as a path only if it is not an id.
void ResolveSubject(ObjectRef& subject, std::optional<Collection> only, const Invocation& run);

// Splits ID@X,Y,Z,RADIUS. Any other word is all name, since an id may hold an @.
[[nodiscard]] Example ParsePlace(const std::string& word);

}  // namespace ostraca
