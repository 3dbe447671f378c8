target_sources(test_node PRIVATE counters_model.c
    ${PROJECT_SOURCE_DIR}/firmware/cpu/bm_events.c ${PROJECT_SOURCE_DIR}/firmware/cpu/bm_node.c)
target_compile_definitions(test_node PRIVATE BM_MMIO_EXTERN)
