# The parts find each other by relative paths, so the layout is fixed and an installation can be moved.
include(CMakePackageConfigHelpers)
get_property(adapters GLOBAL PROPERTY CANDOR_ADAPTERS)

if(SKBUILD)
  # A wheel holds no links, and a process must not load two copies of a library. The linker follows a script as well.
  set(namelink NAMELINK_SKIP)
  foreach(library candor candor_c)
    set_property(TARGET ${library} PROPERTY VERSION)
    file(WRITE ${PROJECT_BINARY_DIR}/linker-scripts/lib${library}.so "INPUT(lib${library}.so.0)\n")
    install(FILES ${PROJECT_BINARY_DIR}/linker-scripts/lib${library}.so DESTINATION lib)
  endforeach()
endif()
install(TARGETS candor candor_c EXPORT CandorTargets LIBRARY DESTINATION lib ${namelink})
install(TARGETS candor_driver candor_cli RUNTIME DESTINATION bin)
install(TARGETS candor_lower candor_plugin candor_probe candor_supervisor ${adapters}
        RUNTIME DESTINATION lib/candor LIBRARY DESTINATION lib/candor)
install(FILES ${CANDOR_BIN_DIR}/sycl-ls DESTINATION bin)
# Tools search /usr and /usr/local anyway. Elsewhere, a Clang in the same prefix keeps its own configuration file.
install(CODE "
  if(NOT CMAKE_INSTALL_PREFIX MATCHES [[/usr(/local)?/?$]]
     AND NOT EXISTS \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/clang++.cfg\")
    file(INSTALL [[${CANDOR_BIN_DIR}/clang++.cfg]] DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
  endif()")
install(DIRECTORY ${CANDOR_PRIVATE_DIR}/ DESTINATION lib/candor FILES_MATCHING PATTERN *.bc PATTERN libcandor-tbb.so
        PATTERN libsycl.so PATTERN MKLConfig.cmake)
if(CANDOR_BUNDLED_LLVM)
  install(DIRECTORY ${CANDOR_BUNDLED_LLVM}/ DESTINATION lib/candor/llvm USE_SOURCE_PERMISSIONS)
  set_target_properties(candor_lower PROPERTIES INSTALL_RPATH $ORIGIN/llvm/lib)
endif()
install(DIRECTORY include/ DESTINATION include)
install(FILES LICENSE NOTICE DESTINATION share/doc/candor)

write_basic_package_version_file(CandorConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT CandorTargets NAMESPACE Candor:: DESTINATION lib/cmake/Candor)
install(FILES cmake/CandorConfig.cmake cmake/AddSyclToTarget.cmake ${PROJECT_BINARY_DIR}/CandorConfigVersion.cmake
        DESTINATION lib/cmake/Candor)

configure_file(cmake/candor.pc.in candor.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/candor.pc DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME candor)
  set(CPACK_PACKAGE_CONTACT "The Candor authors")
  set(CPACK_PACKAGE_DESCRIPTION "One binary runs on the CPU and through CUDA, OpenCL, Level Zero, HIP and LLVM Offload.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, binutils")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CANDOR_PRIVATE_DIR})
  include(CPack)
endif()
