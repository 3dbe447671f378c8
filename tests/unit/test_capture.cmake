target_sources(test_capture PRIVATE
    ${PROJECT_SOURCE_DIR}/firmware/bm_stream.c ${PROJECT_SOURCE_DIR}/firmware/bm_writer.c)
target_compile_definitions(test_capture PRIVATE
    SAMPLE_V1="${PROJECT_SOURCE_DIR}/tests/data/capture-v1.bmc")
