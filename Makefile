export CGO_ENABLED := 0
# golangci-lint's shared cache would answer for this checkout with the paths of another.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint-cache
export PATH := $(CURDIR)/.cache/bin:$(PATH)

# Go's patterns pass over testdata, so its programs are named.
PACKAGES := ./... $(sort $(dir $(wildcard ./testdata/*/*.go)))
LINTBURN := $(CURDIR)/bin/lintburn
# Set here, so that only the command line changes them, and not the environment.
DIR := .
AGENT :=

.PHONY: build install dist test-install demo fix-agent test lint crash soundness bench tools race

build:
	@go build -trimpath -o bin/lintburn ./cmd/lintburn

install:
	go install -trimpath ./cmd/lintburn

# Release archives in dist/, and npm packages in dist/npm/. It publishes nothing.
dist:
	@rm -rf dist
	@.release/dist dist

# Installs lintburn in each way that a user can, and runs the main job with it.
test-install: testdata/install/managers/node_modules/.installed
	@testdata/tools/install.sh pre-commit
	@testdata/install/run

# The main job on a sample project: make demo [AGENT=claude|codex]
demo: build testdata/tools/node_modules/.installed
	@testdata/demo/run "$(LINTBURN)" $(AGENT)

# make fix-agent FILES="a.ts b.ts" [DIR=project] [AGENT=claude|codex]
fix-agent: build
	$(if $(strip $(value FILES)),,$(error FILES is empty: make fix-agent FILES="a.ts b.ts"))
	@cd "$(DIR)" && "$(LINTBURN)" fix --$(or $(AGENT),claude) $(foreach file,$(value FILES),'$(subst ','\'',$(file))')

test: tools
	go test -timeout 18m $(strip $(TESTFLAGS) $(PACKAGES))

# The packages whose goroutines share state, under the race detector.
race: tools
	CGO_ENABLED=1 go test -race ./supervisor ./supervisor/gate ./supervisor/mirror ./supervisor/journal

lint: tools
	go vet $(PACKAGES)
	golangci-lint run $(PACKAGES)
	actionlint docs/scheduled/github*.yml

# The whole crash test. `make test` runs a short one.
crash: tools
	go test ./cmd/lintburn -run TestCrash -crashes 500 -timeout 1h -v

# The whole search for a false proof. `make test` runs a short one.
soundness: tools
	go test ./supervisor/prove/soundness -pairs 100000 -templates -timeout 1h -v

# lintburn beside Ultracite, which needs Node 22 or later: make bench [PARTS="agents bytes"]
bench: build tools testdata/bench/node_modules/.installed
	@node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' || { echo "make bench needs Node 22 or later on the PATH" >&2; exit 1; }
	@go run ./testdata/bench $(PARTS)

tools: testdata/agents/node_modules/.installed testdata/agents/old/node_modules/.installed
	@testdata/tools/install.sh

%/node_modules/.installed: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund --loglevel=error && cp package-lock.json node_modules/.installed
