#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "base/parallel.h"

int main(int argc, char** argv) {
  ostraca::KeepLibrariesSerial();
  return doctest::Context(argc, argv).run();
}
