#pragma once

// What the requests and results of all resources share. Their members' names are the JSON that
// users see. A resource's header gets this, and the standard headers below, through context.h.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "base/remedy.h"

namespace ostraca {

// An operation's name, with the types of its request and result. operations.cc binds each to a
// function.
template <class Request, class Result>
struct OperationId {
  std::string_view name;
};

// Results are given to three decimals; further digits are noise.
[[nodiscard]] inline double Rounded(double value) { return std::round(value * 1000) / 1000; }

struct Empty {
  OSTRACA_FIELDS()
};

struct NameRequest {
  std::string name;
  OSTRACA_FIELDS(name)
};

struct Failure {
  std::string id;
  std::string message;
  Notice notice = SplitRemedy(message);
  OSTRACA_FIELDS(id, message, notice)
};

[[nodiscard]] inline std::vector<Notice> SplitRemedies(const std::vector<std::string>& messages) {
  std::vector<Notice> notices(messages.size());
  std::ranges::transform(messages, notices.begin(), SplitRemedy);
  return notices;
}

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
