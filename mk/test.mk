# Tests of the host tool: the cmocka programs in tests/unit, then tests/host against the binary.
.PHONY: test-unit test-host
test: test-unit test-host

test-unit: all need-test
	@cmake -S . -B $(BUILD) -DBUSMETER_TESTS=ON -DBUSMETER_WERROR=ON >/dev/null
	@cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --output-on-failure

test-host: all need-test
	$(PYTHON) -m pytest -q tests/host
