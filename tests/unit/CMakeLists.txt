# Each test_NAME.c is one cmocka program. A test_NAME.cmake beside it may add to that target.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS tests)
    get_filename_component(test ${source} NAME_WE)
    add_executable(${test} ${source})
    target_include_directories(${test} PRIVATE $<TARGET_PROPERTY:busmeter,INCLUDE_DIRECTORIES>)
    target_link_libraries(${test} PRIVATE busmeter PkgConfig::CMOCKA)
    include(${CMAKE_CURRENT_SOURCE_DIR}/${test}.cmake OPTIONAL)
    add_test(NAME ${test} COMMAND ${test})
endforeach()
