# How everything is compiled and linked.

set(OSTRACA_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(OSTRACA_DATA_DIR ${PROJECT_BINARY_DIR}/data)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})
# Designated initialisers leave members at their defaults on purpose. Without contraction into
# fused multiply-adds, x86-64 and arm64 round alike. The last two let loops that are marked
# `omp simd` be vectorised, branches included.
add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fopenmp-simd -fno-trapping-math)
# The layers are static libraries, so a program loads only the shared libraries that it calls:
# the image and mesh readers, which are slow to load, end up in the worker alone.
add_link_options(LINKER:--as-needed)

if(OSTRACA_SANITIZE)
  add_compile_options(-fsanitize=${OSTRACA_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${OSTRACA_SANITIZE})
  # Under AddressSanitizer, Eigen would allocate in a way that the prebuilt Ceres cannot free.
  add_compile_definitions(EIGEN_MALLOC_ALREADY_ALIGNED=1)
  # Asio has fences, which ThreadSanitizer does not model; it also locks wherever it has them.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  # Sanitizers make this warning fire falsely inside std::regex. The other builds keep it.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

# ostraca_layer(NAME PUBLIC ... PRIVATE ...) makes the library `ostraca_NAME` from every source
# file below the current folder, except programs' main files.
function(ostraca_layer name)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "main\\.cc$")
  add_library(ostraca_${name} STATIC ${sources})
  target_link_libraries(ostraca_${name} ${ARGN})
  # A package should not tell where it was built.
  target_compile_options(ostraca_${name} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}=.)
endfunction()
