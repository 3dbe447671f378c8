# A governor is replayed with the code that the chip runs.
target_sources(busmeter PRIVATE ${PROJECT_SOURCE_DIR}/firmware/bm_governor.c)
target_include_directories(busmeter PRIVATE ${PROJECT_SOURCE_DIR}/firmware)
