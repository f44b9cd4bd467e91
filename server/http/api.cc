#include "server/http/api.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/clock.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "server/http/auth.h"
#include "server/http/openapi.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

bool HasBody(const HttpHead& head) {
  const std::string length = head.Header("content-length");
  return head.headers.contains("transfer-encoding") || (!length.empty() && length != "0");
}

// Against cross-site requests: JSON's media type needs a CORS preflight, which is never granted.
void CheckMediaType(const Route& route, const HttpHead& head) {
  const std::string type = AsciiLower(head.Header("content-type"));
  if (route.body_type == Route::BodyType::kJson && HasBody(head) &&
      !type.starts_with("application/json"))
    throw HttpError(415, ErrorKind::kUsage, "send JSON, with `Content-Type: application/json`");
  if (type.starts_with("multipart/") || head.headers.contains("content-encoding"))
    throw HttpError(415, ErrorKind::kUsage,
                    "send the file's own bytes as the body, not a form or an archive");
}

// Refused before it is read, since some routes need no token.
void RefuseBody(const HttpHead& head) {
  if (HasBody(head)) Fail(ErrorKind::kUsage, "this request takes no body");
}

HttpResponse AsFile(const Route& route, const Json& file) {
  const bool is_picture = route.media_type.starts_with("image/");
  return {200,
          std::string(AsText(file["bytes"].get_binary())),
          {{"Content-Type", std::string(route.media_type)},
           {"Content-Disposition",
            fmt::format("{}; filename*=UTF-8''{}", is_picture ? "inline" : "attachment",
                        EscapeUri(WithoutControls(file["name"].get<std::string>())))}}};
}

// The page's scripts are its own files, and it can reach no other server. The widgets set styles.
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse ResponseWith(const fs::path& file) {
  const std::map<fs::path, std::string> types{{".html", "text/html; charset=utf-8"},
                                              {".js", "text/javascript; charset=utf-8"},
                                              {".css", "text/css; charset=utf-8"},
                                              {".svg", "image/svg+xml"}};
  const auto type = types.find(file.extension());
  // The names of the assets change with their contents.
  const bool is_asset = file.parent_path().filename() == "assets";
  return {200,
          std::string(AsText(ReadFile(file))),
          {{"Content-Type", type == types.end() ? "text/plain; charset=utf-8" : type->second},
           {"Cache-Control", is_asset ? "max-age=31536000, immutable" : "no-store"},
           {"Content-Security-Policy", kPolicy},
           {"Referrer-Policy", "same-origin"}}};
}

// Reads all that is below the folder, so that no request ever names a file.
std::map<std::string, HttpResponse> ReadStaticFiles(const fs::path& folder) {
  if (!fs::exists(folder / "index.html")) return {};
  std::map<std::string, HttpResponse> by_path;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(file))
      by_path.emplace("/" + file.lexically_relative(folder).string(), ResponseWith(file));
  }
  by_path.emplace("/", by_path.at("/index.html"));
  return by_path;
}

}  // namespace

Api::Api(Dispatcher& dispatcher, HttpSettings settings)
    : dispatcher_(dispatcher),
      settings_(std::move(settings)),
      static_files_(ReadStaticFiles(DataFile("web"))),
      jobs_(dispatcher) {}

HttpResponder Api::Admit(const HttpHead& head) {
  CheckHost(head, settings_);
  const auto file = static_files_.find(head.path);
  if (file != static_files_.end()) {
    if (head.method != "GET")
      throw HttpError(405, ErrorKind::kUsage, "that address takes GET", "GET");
    RefuseBody(head);
    return [file](const HttpBody& /*body*/, const IsGone& /*is_gone*/) { return file->second; };
  }
  CheckOrigin(head, settings_);
  Caller caller{Role::kRead};
  if (head.path != "/health") caller = Authenticate(head, settings_, dispatcher_.host().archive());
  const Routed routed = FindRoute(head);
  const Route& route = *routed.route;
  if (!route.IsServersOwn()) Authorise(OperationNamed(route.operation), caller);
  CheckMediaType(route, head);
  if (route.body_type == Route::BodyType::kQuery) RefuseBody(head);
  return [=, this, &route](const HttpBody& body, const IsGone& is_gone) {
    Json request = ParseRequest(routed, RequestSchemaOf(route), head, std::exchange(*body, {}));
    if (route.IsServersOwn()) return AnswerOwn(route, caller, request, is_gone);
    if (route.method == "GET" ||
        AsciiLower(head.Header("prefer")).find("respond-async") == std::string::npos)
      return AnswerNow(route, caller, request, is_gone);
    const JobStatus job =
        jobs_.Start(OperationNamed(route.operation), caller, std::move(request), body);
    HttpResponse response{202, ToText(job)};
    response.headers["Location"] = "/api/jobs/" + job.id;
    return response;
  };
}

HttpResponse Api::AnswerNow(const Route& route, const Caller& caller, const Json& request,
                            const IsGone& is_gone) {
  const auto deadline = Clock::now() + Seconds(settings_.request_seconds);
  const TaskContext task{.threads = dispatcher_.host().task().threads,
                         .is_cancelled = [&] { return Clock::now() > deadline || is_gone(); }};
  try {
    Json result = dispatcher_.Run(OperationNamed(route.operation), caller, task, request);
    return route.media_type.empty() ? HttpResponse{200, ToText(std::move(result))}
                                    : AsFile(route, result);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kCancelled || Clock::now() <= deadline) throw;
    throw HttpError(
        504, ErrorKind::kCancelled,
        fmt::format("{} after the limit of {:g} s; send it with `Prefer: respond-async`",
                    error.what(), settings_.request_seconds));
  }
}

HttpResponse Api::AnswerOwn(const Route& route, const Caller& caller, const Json& request,
                            const IsGone& is_gone) {
  if (route.operation == "/health") {
    const bool is_ok = dispatcher_.host().archive().Latest().CanWrite();
    return {is_ok ? 200U : 503U, ToText(Health{is_ok ? "ok" : "failing"})};
  }
  if (route.operation == "/openapi") return {200, ToText(OpenApi())};
  if (route.operation == "/jobs") return {200, ToText(jobs_.List(caller))};
  const auto [id, wait] = request.get<JobRequest>();
  if (route.operation == "/job_result") return {200, jobs_.Result(caller, id)};
  if (route.operation == "/cancel_job") return {200, ToText(jobs_.Cancel(caller, id))};
  const auto deadline = Clock::now() + Seconds(std::clamp(wait, 0.0, 60.0));
  JobStatus status = jobs_.Status(caller, id, 0ms);
  while (status.state == JobState::kRunning && Clock::now() < deadline && !is_gone())
    status = jobs_.Status(caller, id, 50ms);
  return {200, ToText(status)};
}

}  // namespace ostraca
