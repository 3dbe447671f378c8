target_sources(test_cpu_stats PRIVATE ${PROJECT_SOURCE_DIR}/firmware/cpu/bm_cpu_stats.c)
