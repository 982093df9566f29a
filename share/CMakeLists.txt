# What `cmake --install` and the packages hold.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/amdgpu-lint)

set_target_properties(amdgpu-lint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS amdgpu-lint EXPORT targets)
install(EXPORT targets NAMESPACE amdgpu-lint:: FILE amdgpu-lint-targets.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(amdgpu-lint-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/amdgpu-lint-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/amdgpu-lint-config-version.cmake
        DESTINATION ${package_dir})

install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DATADIR}/amdgpu-lint
        PATTERN CMakeLists.txt EXCLUDE PATTERN cmake EXCLUDE PATTERN packaging EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/rules TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

# Installs what `amdgpu-lint generate <what>` prints.
function(install_generated what destination name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/generated.${what})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:amdgpu-lint>]] generate ${what}
                                OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${destination} RENAME ${name})
endfunction()
install_generated(man ${CMAKE_INSTALL_MANDIR}/man1 amdgpu-lint.1)
install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions amdgpu-lint)

add_subdirectory(packaging)
