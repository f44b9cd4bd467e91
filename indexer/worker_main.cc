// ostraca-worker: turns files' bytes into features for the program that started it. It opens no
// user's file, and ends when its socket closes.

#include <poll.h>
#include <unistd.h>

#include <exception>
#include <new>
#include <thread>
#include <utility>

#include "base/parallel.h"
#include "features/scan/extract.h"
#include "features/segmentation/network/segmenter.h"
#include "indexer/channel.h"
#include "matching/pattern/describe.h"

namespace ostraca {
namespace {

// Ends the process when its parent has gone, even in the middle of a file. PR_SET_PDEATHSIG would
// not do, since it follows the thread that started the worker.
void ExitWithParent() {
  std::thread([] {
    for (pollfd closed{kWorkerSocket, POLLRDHUP, 0}; poll(&closed, 1, -1) <= 0;) continue;
    _exit(0);
  }).detach();
}

WorkerReply Answer(const ExtractRequest& request, const Segmenter& segmenter) {
  try {
    WorkerReply reply;
    for (ExtractedObject& part : request.stored ? std::vector{*request.stored} : Extract(request)) {
      std::optional<Pattern> pattern;
      if (part.findings.kind != Kind::kRelief && request.goal != ExtractionMode::kShape) {
        if (part.tracing.curves.empty()) part.tracing = segmenter.Segment(part.tracing.relief);
        pattern = Describe(part);
      }
      reply.features.push_back({std::move(part), std::move(pattern)});
    }
    return reply;
  } catch (const Error& error) {
    return {.error_kind = error.kind(), .error = error.what()};
  } catch (const std::bad_alloc&) {
    return {.error_kind = ErrorKind::kInternal,
            .error = "needs more memory than there is; thin the scan, or use fewer --threads"};
  } catch (const std::exception& error) {
    return {.error = fmt::format("could not be processed: {}", error.what())};
  }
}

}  // namespace
}  // namespace ostraca

int main() {  // NOLINT(bugprone-exception-escape): the parent reports a worker that dies.
  ostraca::KeepLibrariesSerial();
  ostraca::ExitWithParent();
  const std::optional<ostraca::Weights> weights = ostraca::ReceiveWeights(ostraca::kWorkerSocket);
  if (!weights) return 1;
  const ostraca::Segmenter segmenter(*weights);
  while (const auto request = ostraca::ReceiveRequest(ostraca::kWorkerSocket)) {
    if (!ostraca::Send(ostraca::kWorkerSocket, ostraca::Answer(*request, segmenter))) break;
  }
}
