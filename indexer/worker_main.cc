// ostraca-worker: runs ExtractFeatures on the bytes that its parent process sends. It opens no
// user's file, and exits when its socket closes.

#include <poll.h>
#include <unistd.h>

#include <malloc.h>
#include <exception>
#include <new>
#include <thread>

#include "base/parallel.h"
#include "indexer/channel.h"
#include "indexer/extractor.h"

namespace ostraca {
namespace {

// Exits when the parent has gone, even in the middle of a file. PR_SET_PDEATHSIG is no substitute,
// since it fires when the thread that started the worker ends.
void ExitWithParent() {
  std::thread([] {
    for (pollfd closed{kWorkerSocket, POLLRDHUP, 0}; poll(&closed, 1, -1) <= 0;) continue;
    _exit(0);
  }).detach();
}

WorkerReply HandleRequest(const ExtractRequest& request, const Segmenter& segmenter) {
  try {
    return {.features = ExtractFeatures(request, segmenter)};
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
  using ostraca::kWorkerSocket;
  ostraca::KeepLibrariesSerial();
  // Each file needs many large, brief buffers, which would each be mapped and cleared anew.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  ostraca::ExitWithParent();
  const auto weights = ostraca::ReceiveMessage<ostraca::Weights>(kWorkerSocket);
  if (!weights) return 1;
  const ostraca::Segmenter segmenter(*weights);
  while (const auto request = ostraca::ReceiveMessage<ostraca::ExtractRequest>(kWorkerSocket)) {
    if (!ostraca::SendMessage(kWorkerSocket, ostraca::HandleRequest(*request, segmenter))) break;
  }
}
