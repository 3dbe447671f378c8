# The report's page is put together from its sources and the chart library, and compiled in.
find_file(DYGRAPHS_SCRIPT dygraph.min.js PATH_SUFFIXES share/javascript/dygraphs
    PATHS /usr /usr/local DOC "dygraph.min.js of dygraphs 2 (Debian: libjs-dygraphs)" REQUIRED)
set(html_dir ${CMAKE_CURRENT_LIST_DIR}/html)
file(GLOB page_sources CONFIGURE_DEPENDS ${html_dir}/page/*)
add_custom_command(OUTPUT html_page.c
    COMMAND ${CMAKE_COMMAND} -DPAGE=${html_dir}/page -DLIBRARY=${DYGRAPHS_SCRIPT}
        -DOUTPUT=html_page.c -P ${html_dir}/embed.cmake
    DEPENDS ${page_sources} ${DYGRAPHS_SCRIPT} ${html_dir}/embed.cmake
    COMMENT "" VERBATIM)
target_sources(busmeter PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/html_page.c)
