cmake_minimum_required(VERSION 3.21)
project(busmeter VERSION 0.1.0 DESCRIPTION "A bus profiler" LANGUAGES C)

option(BUSMETER_TESTS "Build the unit tests" OFF)
option(BUSMETER_WERROR "Treat warnings as errors" OFF)
option(BUSMETER_STATIC "Link the tool statically, and install it without the library" OFF)
option(BUSMETER_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
set(BUSMETER_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL)
    set_property(GLOBAL PROPERTY RULE_MESSAGES OFF)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 BM_VERSION="${PROJECT_VERSION}")
if(BUSMETER_WERROR)
    add_compile_options(-Werror)
endif()
if(BUSMETER_SANITIZE)
    add_compile_options(-g -O1 -fsanitize=${BUSMETER_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${BUSMETER_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# src/io/gzip.h says why there are two.
if(BUSMETER_STATIC)
    set(gzip_module zlib)
    set(unused_gzip isal)
else()
    set(gzip_module libisal)
    set(unused_gzip zlib)
endif()
set(BUSMETER_MODULES libdeflate ${gzip_module} liblz4 libzstd yaml-0.1 jansson expat libdw libelf)
pkg_check_modules(BUSMETER_LIBRARIES REQUIRED IMPORTED_TARGET ${BUSMETER_MODULES})

# The capture reader shares the firmware's wire format. A governor is replayed, and a chip with no
# firmware is read, with the code that a chip runs.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli/[^/]*|io/gzip_${unused_gzip}.c)$")
add_library(busmeter STATIC ${library_sources} firmware/bm_governor.c
    firmware/bm_profiler.c firmware/bm_stream.c firmware/bm_writer.c)
set_source_files_properties(firmware/bm_profiler.c src/chip/transport/poller.c
    src/chip/transport/remote.c PROPERTIES COMPILE_DEFINITIONS BM_MMIO_EXTERN)
add_library(busmeter::busmeter ALIAS busmeter)
target_include_directories(busmeter
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src firmware)
if(BUSMETER_STATIC)
    target_include_directories(busmeter PRIVATE ${BUSMETER_LIBRARIES_INCLUDE_DIRS})
    target_link_libraries(busmeter PRIVATE
        -static -Wl,--start-group ${BUSMETER_LIBRARIES_STATIC_LDFLAGS} -Wl,--end-group)
else()
    target_link_libraries(busmeter PRIVATE PkgConfig::BUSMETER_LIBRARIES)
endif()
target_link_libraries(busmeter PRIVATE Threads::Threads m supc++)
include(src/report/html.cmake)

# The shared library is linked from the same objects. Whatever BM_BEGIN_PUBLIC does not mark is
# hidden, so it is not exported, and calls to it are direct.
set_target_properties(busmeter PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
if(NOT BUSMETER_STATIC)
    add_library(busmeter-shared SHARED $<TARGET_OBJECTS:busmeter>)
    add_library(busmeter::shared ALIAS busmeter-shared)
    set_target_properties(busmeter-shared PROPERTIES OUTPUT_NAME busmeter EXPORT_NAME shared
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
    # The list also keeps out the demangler, and what BM_PER_CPU marks, which GCC does not hide.
    file(STRINGS packaging/exports.txt exports)
    set(export_map ${PROJECT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${export_map} CONTENT "{ global: ${exports}; local: *; };\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packaging/exports.txt)
    set_target_properties(busmeter-shared PROPERTIES LINK_DEPENDS ${export_map})
    target_link_options(busmeter-shared PRIVATE LINKER:--version-script=${export_map})
    target_include_directories(busmeter-shared
        INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(busmeter-shared PRIVATE PkgConfig::BUSMETER_LIBRARIES Threads::Threads m supc++)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(busmeter-cli ${cli_sources})
set_target_properties(busmeter-cli PROPERTIES OUTPUT_NAME busmeter)
target_include_directories(busmeter-cli PRIVATE $<TARGET_PROPERTY:busmeter,INCLUDE_DIRECTORIES>)
target_link_libraries(busmeter-cli PRIVATE busmeter)

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
    include(packaging/wheel.cmake)
elseif(BUSMETER_INSTALL)
    include(packaging/install.cmake)
endif()
if(BUSMETER_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
    add_executable(manual-tables tools/tables.c)
    target_include_directories(manual-tables PRIVATE src)
    target_link_libraries(manual-tables PRIVATE busmeter)
endif()
