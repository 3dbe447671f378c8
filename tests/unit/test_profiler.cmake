target_sources(test_profiler PRIVATE profiler_model.c ${PROJECT_SOURCE_DIR}/firmware/bm_profiler.c)
target_include_directories(test_profiler PRIVATE ${PROJECT_SOURCE_DIR}/firmware)
target_compile_definitions(test_profiler PRIVATE BM_MMIO_EXTERN)
