PREFIX ?= /usr/local
SHEAF := .build/release/sheaf
DEMO := .build/demo
VENV := .build/peers
SWIFT_CODE := Package.swift Sources Tests Benchmarks

# Each header that the build needs, and the Debian package that has it.
LIBRARIES := zstd.h:libzstd-dev zlib.h:zlib1g-dev snappy-c.h:libsnappy-dev lz4.h:liblz4-dev
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)

# Linked statically, the binary starts sooner and needs neither Swift nor the libraries.
RELEASE := swift build -c release -Xswiftc -static-executable

.PHONY: build test lint demo install libraries clean

build: libraries
	$(RELEASE) --product sheaf

test: libraries
	swift test

lint: libraries
	swift format lint --strict --recursive --parallel $(SWIFT_CODE)
	swift build -Xswiftc -warnings-as-errors -Xcc -Werror

demo: build
	$(RELEASE) --product sheaf-fixture
	@mkdir -p $(DEMO)
	.build/release/sheaf-fixture --rows 1000000 > $(DEMO)/orders.csv
	$(SHEAF) import $(DEMO)/orders.csv --into $(DEMO)/orders.sheaf --replace
	$(SHEAF) info $(DEMO)/orders.sheaf
	$(SHEAF) group $(DEMO)/orders.sheaf --by shop --format table \
	  --agg 'count(*) as orders, round(sum(quantity * price), 2) as revenue, median(price) as typical'
	$(SHEAF) sections $(DEMO)/orders.sheaf --by shop --sort 'price desc' --head 2 --limit 3 --format table

.PHONY: native wheel test-python
NATIVE := .build/native
PYTHON_VENV := .build/python

# What a wheel holds besides Python: the command, and the C library with its headers.
native: build
	$(RELEASE) --product SheafC
	install -D -s $(SHEAF) $(NATIVE)/sheaf
	Sources/CSheaf/link.sh .build/release/libSheafC.a $(NATIVE)/libsheaf.so -s
	cp Sources/CSheaf/include/*.h $(NATIVE)

$(PYTHON_VENV)/pyvenv.cfg:
	python3 -m venv $(PYTHON_VENV)

wheel: native $(PYTHON_VENV)/pyvenv.cfg
	rm -rf .build/wheel
	$(PYTHON_VENV)/bin/pip wheel -q --no-deps --wheel-dir .build/wheel ./Sources/Python
	@ls .build/wheel/*.whl

test-python: wheel
	$(PYTHON_VENV)/bin/pip install -q --no-compile -r Tests/Python/requirements.txt
	$(PYTHON_VENV)/bin/pip install -q --force-reinstall .build/wheel/*.whl
	$(PYTHON_VENV)/bin/ruff check .
	cd Sources/Python && ../../$(PYTHON_VENV)/bin/mypy --cache-dir ../../.build/mypy
	$(PYTHON_VENV)/bin/pytest -q -o cache_dir=$(CURDIR)/.build/pytest Tests/Python

install: build
	install -D -s $(SHEAF) $(DESTDIR)$(PREFIX)/bin/sheaf

libraries:
	@missing=$$(for pair in $(LIBRARIES); do \
	  echo "#include <$${pair%:*}>" | clang -E - > /dev/null 2>&1 || printf ' %s' "$${pair#*:}"; done); \
	if [ -z "$$missing" ]; then exit 0; fi; \
	if ! command -v apt-get > /dev/null; then echo "Install your system's equivalents of:$$missing"; exit 1; fi; \
	echo "Installing missing libraries:$$missing"; \
	$(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq $$missing

clean:
	rm -rf .build
