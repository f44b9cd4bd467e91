#include "base/installation.h"

namespace ostraca {
namespace {

std::filesystem::path ProgramFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace

std::filesystem::path WorkerProgram() { return ProgramFolder() / "ostraca-worker"; }

std::filesystem::path TrainerProgram() { return ProgramFolder() / "ostraca-trainer"; }

std::filesystem::path DataFile(std::string_view name) { return ProgramFolder() / "data" / name; }

}  // namespace ostraca
