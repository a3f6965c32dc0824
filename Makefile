# Builds the engine alone, as OpenBench does it: make EXE=name

EXE ?= plylab-engine
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	$(CARGO) build --release --locked --package plylab-engine --target-dir "$(CARGO_TARGET_DIR)"
	cp "$(CARGO_TARGET_DIR)/release/plylab-engine$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"
