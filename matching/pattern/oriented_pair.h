#pragma once

#include "features/pattern/pattern.h"

namespace ostraca {

// Two things in the roles of a registration. It refers to both, and must not outlive them.
template <class T>
struct OrientedPair {
  const T& moving;
  const T& fixed;
};

// The query moves unless it is a drawing. So a sherd is always registered to a drawing, and a pair
// has the same score whichever of the two is the query.
[[nodiscard]] inline bool IsMoving(const Pattern& query) { return !query.is_drawing; }

// Gives those roles to something of the query's and the same thing of a candidate's.
template <class T>
[[nodiscard]] OrientedPair<T> Orient(const Pattern& query, const T& of_query,
                                     const T& of_candidate) {
  if (IsMoving(query)) return {of_query, of_candidate};
  return {of_candidate, of_query};
}

}  // namespace ostraca
