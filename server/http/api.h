#pragma once

#include "server/dispatcher.h"
#include "server/http/http.h"
#include "server/http/jobs.h"
#include "server/http/routes.h"
#include "server/settings.h"

namespace ostraca {

// From HTTP to operations and back, and the page that uses them. Any number of threads may call it.
class Api {
 public:
  Api(Dispatcher& dispatcher, HttpSettings settings);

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
  // The workbench's files, by path. They hold nothing of any archive, so they need no token, and a
  // link from another site may lead to them.
  std::map<std::string, HttpResponse> static_files_;
  Jobs jobs_;
};

}  // namespace ostraca
