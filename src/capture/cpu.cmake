# Symbols come from libdw and libelf, and RTEMS reports through expat.
pkg_check_modules(CPU_LIBRARIES REQUIRED IMPORTED_TARGET libdw libelf expat)
target_link_libraries(busmeter PRIVATE PkgConfig::CPU_LIBRARIES)
