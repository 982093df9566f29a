file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(driver STATIC ${sources})
target_link_libraries(driver PUBLIC common nlohmann_json::nlohmann_json CLI11::CLI11)

# One row of a table for each page in rules/.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM rule)
  file(READ ${page} markdown)
  string(APPEND rows "{\"${rule}\", R\"page(${markdown})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT report/RulePages.inc CONTENT "@rows@" @ONLY)

configure_file(report/Version.h.in report/Version.h @ONLY)
target_include_directories(driver PUBLIC ${PROJECT_BINARY_DIR})

add_executable(amdgpu-lint main.cpp)
target_link_libraries(amdgpu-lint PRIVATE driver checkers)
if(AMDGPU_LINT_STATIC)
  # LLVM's own list names shared libraries, and Z3, which nothing here needs.
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "LLVMDemangle;z;zstd")
  target_link_libraries(amdgpu-lint PRIVATE LLVMAMDGPUAsmParser LLVMAMDGPUCodeGen
                                            LLVMAMDGPUDisassembler LLVMDebugInfoDWARF LLVMIRReader)
  target_link_options(amdgpu-lint PRIVATE -static -fuse-ld=lld LINKER:--gc-sections)
else()
  target_link_libraries(amdgpu-lint PRIVATE LLVM)
endif()
