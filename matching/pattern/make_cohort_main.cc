// make-cohort FILE: the build step that simulates the impostor cohort.

#include <span>

#include "base/files.h"
#include "base/parallel.h"
#include "matching/pattern/score_normalization.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  ostraca::KeepLibrariesSerial();
  ostraca::WriteFile(std::span(argv, 2)[1], ostraca::MakeCohortFile());
}
