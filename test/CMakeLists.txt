find_package(GTest REQUIRED)
find_program(LIT lit PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE driver checkers LLVM GTest::gmock_main)
target_compile_definitions(unit-tests PRIVATE TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
                                              LLC="${LLVM_TOOLS_BINARY_DIR}/llc")
# Optimising GoogleTest's macros takes longer than running the tests.
target_compile_options(unit-tests PRIVATE -O0)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

add_executable(plant-values mutation/PlantValues.cpp)
target_link_libraries(plant-values PRIVATE driver checkers LLVM)

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P
                             ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/lit)

# Every build compiles it, but only one with sanitizers and coverage can make use of it.
add_library(fuzz-targets OBJECT fuzz/Fuzz.cpp)
target_link_libraries(fuzz-targets PUBLIC driver)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz-targets checkers LLVM)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

# Two types of one name link without complaint and then crash, so all headers meet in one file.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ../checkers/*.h ../driver/*.h)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT AllHeaders.cpp CONTENT "@includes@" @ONLY)
add_library(all-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/AllHeaders.cpp)
target_link_libraries(all-headers PRIVATE driver)
