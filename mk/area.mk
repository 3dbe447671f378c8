# Area and speed on an iCE40, for each design in tests/area.
.PHONY: area
test-long: area

AREA_TABLES ?= $(sort $(wildcard tests/area/*.toml))

area: need-area
	@python3 tools/area.py --out $(BUILD)/area --jobs $(JOBS) $(AREA_TABLES)
