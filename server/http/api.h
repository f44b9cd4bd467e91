#pragma once

#include "base/installation.h"
#include "server/dispatcher.h"
#include "server/http/http.h"
#include "server/http/jobs.h"
#include "server/http/routes.h"
#include "server/http/static_files.h"
#include "server/settings.h"

namespace ostraca {

// From HTTP to operations and back, and the page that uses them. Any number of threads may call it.
class Api {
 public:
  Api(Dispatcher& dispatcher, HttpSettings settings)
      : dispatcher_(dispatcher), settings_(std::move(settings)), jobs_(dispatcher) {}

  // See HttpServer.
  [[nodiscard]] HttpResponder Admit(const HttpHead& head);

 private:
  using IsGone = std::function<bool()>;

  HttpResponse AnswerOwn(const Route& route, const Caller& caller, const Json& request,
                         const IsGone& is_gone);
  HttpResponse AnswerNow(const Route& route, const Caller& caller, const Json& request,
                         const IsGone& is_gone);

  Dispatcher& dispatcher_;
  HttpSettings settings_;
  StaticFiles static_files_{DataFile("web")};
  Jobs jobs_;
};

}  // namespace ostraca
