# An object library: a checker registers itself, and an archive would drop it as unreferenced.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(checkers OBJECT ${sources})
target_link_libraries(checkers PUBLIC common)
