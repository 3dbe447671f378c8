# Writes the C file OUTPUT, which defines what page.h declares, from the folder PAGE and the script
# LIBRARY.
cmake_minimum_required(VERSION 3.21)

# The modules become one script, so their top-level names must all differ. main.js runs last.
file(GLOB modules ${PAGE}/*.js)
list(REMOVE_ITEM modules ${PAGE}/main.js)
set(script "")
foreach(module IN LISTS modules ITEMS ${PAGE}/main.js)
    file(READ ${module} text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
    string(REPLACE "\nexport " "\n" text "${text}")
    string(APPEND script "${text}")
endforeach()

file(READ ${LIBRARY} library)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library "${library}")
file(READ ${PAGE}/page.css style)
file(READ ${PAGE}/page.html page)
string(REPLACE "<link rel=\"stylesheet\" href=\"page.css\">" "<style>\n${style}</style>"
    page "${page}")
string(REPLACE " src=\"main.js\">" ">${script}" page "${page}")
string(REPLACE " src=\"dygraph.min.js\">" ">${library}" page "${page}")

function(append_array name text)
    string(HEX "${text}" digits)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    file(APPEND ${OUTPUT} "const unsigned char ${name}[] = {${bytes}0};\n")
endfunction()

set(data_tag "<script id=\"data\" type=\"application/json\">")
string(FIND "${page}" "${data_tag}" tag_at)
string(LENGTH "${data_tag}" tag_length)
math(EXPR data_at "${tag_at} + ${tag_length}")
string(SUBSTRING "${page}" 0 ${data_at} before)
string(SUBSTRING "${page}" ${data_at} -1 after)
file(WRITE ${OUTPUT} "#include \"report/html/page.h\"\n")
append_array(bm_page_before_data "${before}")
append_array(bm_page_after_data "${after}")
