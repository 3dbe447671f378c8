target_sources(test_clock PRIVATE recording.c)
