cmake_minimum_required(VERSION 3.25)
project(
  amdgpu-lint
  VERSION 0.1.0
  DESCRIPTION "Finds miscompiles in the output of LLVM's AMDGPU back end"
  LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(CTest)
include(GNUInstallDirs)

option(AMDGPU_LINT_STATIC "Link the program statically, so that it runs on any Linux" OFF)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(common INTERFACE)
target_include_directories(common INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(common SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(common INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# Clang 22 blames us for a deprecated call inside libstdc++ 12's own std::stable_sort.
target_compile_options(common INTERFACE -Wno-deprecated-declarations)
# Parsing these takes half of the build. CMAKE_DISABLE_PRECOMPILE_HEADERS turns this off.
target_precompile_headers(
  common INTERFACE <llvm/ADT/DenseSet.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h> <deque> <map> <set>)

add_subdirectory(checkers)
add_subdirectory(driver)
add_subdirectory(share)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
