file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(driver STATIC ${sources})
target_link_libraries(driver PUBLIC common nlohmann_json::nlohmann_json CLI11::CLI11)

configure_file(report/Version.h.in report/Version.h @ONLY)
target_include_directories(driver PUBLIC ${PROJECT_BINARY_DIR})

add_executable(amdgpu-lint main.cpp)
target_link_libraries(amdgpu-lint PRIVATE driver checkers)
