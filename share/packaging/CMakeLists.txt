# The `package` target: a .deb, and for the static program also a tarball and a Python wheel.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The amdgpu-lint authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A static linter for GPU sources, LLVM IR, MIR, assembly, code objects and fat
libraries. It names the pass that is to blame, and can gate any build of llc.")
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# `reduce` runs llvm-reduce.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm-${LLVM_VERSION_MAJOR})

if(AMDGPU_LINT_STATIC)
  # The notices of the libraries that are then part of the program.
  foreach(library llvm-${LLVM_VERSION_MAJOR}-dev libc6 libstdc++6 zlib1g libzstd1 libcli11-dev
                  nlohmann-json3-dev)
    file(REAL_PATH /usr/share/doc/${library}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${library}
            OPTIONAL)
  endforeach()

  list(APPEND CPACK_GENERATOR TGZ External)
  set(CPACK_EXTERNAL_ENABLE_STAGING ON)
  set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/wheel.cmake)
  # The system's own Python is the one that has python3-wheel.
  find_program(CPACK_WHEEL_PYTHON python3 HINTS /usr/bin)
  set(CPACK_WHEEL_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # dpkg-shlibdeps overlooks libLLVM, which it finds through the RUNPATH.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm${LLVM_VERSION_MAJOR} (>= 1:${LLVM_PACKAGE_VERSION})")
endif()
include(CPack)
