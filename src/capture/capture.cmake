# The reader shares the wire format with the firmware.
target_include_directories(busmeter PRIVATE ${PROJECT_SOURCE_DIR}/firmware)
