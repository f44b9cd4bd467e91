#pragma once

#include <algorithm>
#include <vector>

namespace ostraca {

// Cuts `all` down to the request's `offset` and `limit`, and gives the result its `total` and the
// offset of the `next` page.
template <class Item, class Request, class Result>
void CutPage(std::vector<Item>& all, const Request& request, Result& result) {
  result.total = all.size();
  const std::size_t first = std::min(request.offset, all.size());
  const std::size_t count = std::min(request.limit.value_or(all.size()), all.size() - first);
  if (first + count < all.size()) result.next = first + count;
  all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(first));
  all.resize(count);
}

}  // namespace ostraca
