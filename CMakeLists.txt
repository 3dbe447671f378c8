cmake_minimum_required(VERSION 3.21)
project(busmeter VERSION 0.1.0 DESCRIPTION "A bus profiler" LANGUAGES C)

option(BUSMETER_TESTS "Build the unit tests" OFF)
option(BUSMETER_WERROR "Treat warnings as errors" OFF)
set(BUSMETER_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set_property(GLOBAL PROPERTY RULE_MESSAGES OFF)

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
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
    libdeflate zlib liblz4 libzstd yaml-0.1 jansson)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(busmeter STATIC ${library_sources})
target_include_directories(busmeter PUBLIC include PRIVATE src)
target_link_libraries(busmeter PRIVATE PkgConfig::LIBRARIES Threads::Threads m)

# A part of the library that needs more than its sources says so in src/PART/part.cmake.
file(GLOB parts CONFIGURE_DEPENDS src/*/*.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(busmeter-cli ${cli_sources})
set_target_properties(busmeter-cli PROPERTIES OUTPUT_NAME busmeter)
target_include_directories(busmeter-cli PRIVATE $<TARGET_PROPERTY:busmeter,INCLUDE_DIRECTORIES>)
target_link_libraries(busmeter-cli PRIVATE busmeter)

if(BUSMETER_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
endif()
