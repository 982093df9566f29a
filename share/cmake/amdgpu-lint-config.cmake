include("${CMAKE_CURRENT_LIST_DIR}/amdgpu-lint-targets.cmake")

# amdgpu_lint_add_test(NAME <name> PATHS <file-or-directory>...
#                      [LLC <target-or-program>] [BASELINE <file>] [SHARDS <count>] [SARIF]
#                      [OPTIONS <option>...] [LLC_ARGUMENTS <argument>...])
#
# Adds a test, labelled amdgpu-lint, that fails on a finding and on input that was not checked.
# Relative paths start at the current source directory. With SHARDS the tests are <name>.1 and so
# on. With SARIF each test writes <test>.sarif to the current binary directory.
function(amdgpu_lint_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "SARIF" "NAME;LLC;BASELINE;SHARDS"
                        "PATHS;OPTIONS;LLC_ARGUMENTS")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_PATHS)
    message(FATAL_ERROR "amdgpu_lint_add_test needs NAME and PATHS")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "amdgpu_lint_add_test does not know ${arg_UNPARSED_ARGUMENTS}")
  elseif("LLC" IN_LIST ARGV AND NOT arg_LLC)
    message(FATAL_ERROR "amdgpu_lint_add_test: LLC names no program")
  elseif(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 1)
  elseif(NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "amdgpu_lint_add_test: SHARDS must be a positive number")
  endif()

  if(DEFINED arg_LLC)
    if(TARGET "${arg_LLC}")
      set(arg_LLC "$<TARGET_FILE:${arg_LLC}>")
    endif()
    list(APPEND arg_OPTIONS --llc "${arg_LLC}")
  endif()
  if(DEFINED arg_BASELINE)
    list(APPEND arg_OPTIONS --baseline "${arg_BASELINE}")
  endif()

  foreach(shard RANGE 1 ${arg_SHARDS})
    set(name "${arg_NAME}")
    set(options ${arg_OPTIONS})
    if(arg_SHARDS GREATER 1)
      # CTest runs the shards side by side.
      string(APPEND name ".${shard}")
      list(APPEND options --shard ${shard}/${arg_SHARDS} --jobs 1)
    endif()
    if(arg_SARIF)
      list(APPEND options --format sarif --output "${CMAKE_CURRENT_BINARY_DIR}/${name}.sarif")
    endif()
    add_test(NAME "${name}"
             COMMAND amdgpu-lint::amdgpu-lint check ${arg_PATHS} ${options} -- ${arg_LLC_ARGUMENTS}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties("${name}" PROPERTIES LABELS amdgpu-lint)
  endforeach()
endfunction()
