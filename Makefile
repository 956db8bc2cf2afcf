# Everything is built into .build/, so the R library is left alone.
LIBRARY := $(CURDIR)/.build/lib
RSCRIPT := R_LIBS="$(LIBRARY)$${R_LIBS:+:$$R_LIBS}" Rscript
CPP_FILES := $(shell find src inst -name '*.h' -not -name build_config.h -o -name '*.cpp' -not -name 'unit_*' -o -name '*.cu' -o -name '*.cuh')

.PHONY: demo test examples figures build dependencies document format lint tidy sanitize clean

demo: build
	$(RSCRIPT) demo/flights.R

test: build
	NOT_CRAN=true $(RSCRIPT) tools/test.R $(FILTER)

examples: build
	$(RSCRIPT) tools/examples.R

figures: build
	$(RSCRIPT) tools/figures.R

build: dependencies
	mkdir -p "$(LIBRARY)"
	MAKEFLAGS="-s -j$${JOBS:-$$(nproc)}" R CMD INSTALL --library="$(LIBRARY)" .

dependencies:
	tools/install-dependencies

document: build
	$(RSCRIPT) -e 'roxygen2::roxygenise(load_code = "installed")'

format:
	@clang-format-22 -i $(CPP_FILES)

lint: build
	@clang-format-22 --dry-run --Werror $(CPP_FILES)
	$(RSCRIPT) tools/lint.R

tidy: build
	tools/tidy

sanitize: dependencies
	tools/sanitize $(FILTER)

clean:
	./cleanup
	rm -rf .build
