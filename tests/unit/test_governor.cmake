target_sources(test_governor PRIVATE ${PROJECT_SOURCE_DIR}/firmware/bm_governor.c)
target_include_directories(test_governor PRIVATE ${PROJECT_SOURCE_DIR}/firmware)
