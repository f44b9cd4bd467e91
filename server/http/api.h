#pragma once

#include "base/installation.h"
#include "server/http/http.h"
#include "server/http/jobs.h"
#include "server/http/page.h"
#include "server/http/routes.h"
#include "server/runner.h"
#include "server/settings.h"

namespace ostraca {

// From HTTP to operations and back, and the page that uses them. Any number of threads may call it.
class Api {
 public:
  Api(Runner& runner, HttpSettings settings)
      : runner_(runner), settings_(std::move(settings)), jobs_(runner) {}

  // See HttpServer.
  [[nodiscard]] HttpResponder Admit(const HttpHead& head);

 private:
  using IsGone = std::function<bool()>;

  HttpResponse AnswerOwn(const Route& route, const Caller& caller, const Json& request,
                         const IsGone& is_gone);
  HttpResponse AnswerNow(const Route& route, const Caller& caller, const Json& request,
                         const IsGone& is_gone);

  Runner& runner_;
  HttpSettings settings_;
  Page page_{DataFile("web")};
  Jobs jobs_;
};

}  // namespace ostraca
