# The installed headers and CMake package, and the Debian package of it all.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.inc PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/dfops)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/dfops)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/DfOps)
configure_package_config_file(cmake/DfOpsConfig.cmake.in DfOpsConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(DfOpsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/DfOpsConfig.cmake ${PROJECT_BINARY_DIR}/DfOpsConfigVersion.cmake
  DESTINATION ${package_dir})
foreach(component Runtime Compiler)
  install(EXPORT DfOps${component} NAMESPACE DfOps:: DESTINATION ${package_dir})
endforeach()

# What the installed package sets, for FetchContent.
set(DFOPS_INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/include CACHE INTERNAL "")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The DfOps developers")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MLIR dialect for shared state and synchronisation")
  set(CPACK_PACKAGE_DESCRIPTION "The tools, libraries and headers of DfOps.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libdlpack-dev)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, libprotobuf-dev, llvm-22-dev, mlir-22-tools")
  include(CPack)
endif()
