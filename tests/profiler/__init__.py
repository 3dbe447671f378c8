"""Tests of the profiler block. Each test_*.py is run by pytest; each sim_*.py, by cocotb."""
