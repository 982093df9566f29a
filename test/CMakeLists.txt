find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LIT lit.py HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE driver checkers GTest::gmock_main)
target_compile_definitions(unit-tests PRIVATE TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
# Optimising GoogleTest's macros takes longer than running the tests.
target_compile_options(unit-tests PRIVATE -O0)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/lit)
