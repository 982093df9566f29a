# CPack runs this to turn the installed files into a Python wheel. The wheel holds no Python: pip
# puts the program into the environment's bin/, and the rest into its share/.
set(name amdgpu_lint-${CPACK_PACKAGE_VERSION})
set(wheel ${CPACK_TOPLEVEL_DIRECTORY}/wheel)
file(COPY ${CPACK_TEMPORARY_DIRECTORY}/bin/ DESTINATION ${wheel}/${name}.data/scripts)
file(COPY ${CPACK_TEMPORARY_DIRECTORY}/share DESTINATION ${wheel}/${name}.data/data)
file(COPY ${CPACK_RESOURCE_FILE_LICENSE} DESTINATION ${wheel}/${name}.dist-info)

file(WRITE ${wheel}/${name}.dist-info/METADATA "Metadata-Version: 2.1
Name: ${CPACK_PACKAGE_NAME}
Version: ${CPACK_PACKAGE_VERSION}
Summary: ${CPACK_PACKAGE_DESCRIPTION_SUMMARY}
License: Apache-2.0 WITH LLVM-exception

${CPACK_PACKAGE_DESCRIPTION}
")
# A static program needs no C library, so these are the oldest tags that pip knows.
file(WRITE ${wheel}/${name}.dist-info/WHEEL "Wheel-Version: 1.0
Generator: cpack
Root-Is-Purelib: false
Tag: py3-none-manylinux1_${CPACK_WHEEL_PROCESSOR}
Tag: py3-none-musllinux_1_1_${CPACK_WHEEL_PROCESSOR}
")

execute_process(COMMAND ${CPACK_WHEEL_PYTHON} -m wheel pack ${wheel}
                        --dest-dir ${CPACK_TOPLEVEL_DIRECTORY}
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES ${CPACK_TOPLEVEL_DIRECTORY}/*.whl)
