PREFIX ?= $(HOME)/.local
OUT ?= build
GOLANGCI_LINT = v2.15.0

FORMATTERS = share/topicline/formatters
# The example is written for this version, and Zig's library changes with each.
ZIG := $(filter 0.15.%,$(shell zig version 2>/dev/null))
GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'
# A shell such as zsh passes on the ~ in PREFIX=~/x as it is.
DEST = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

.PHONY: build programs formatters demo test lint install setup bench stress clean

build: programs formatters

programs:
	$(GO_BUILD) -o "$(OUT)/bin/" ./cmd/...

formatters:
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -o "$(OUT)/$(FORMATTERS)/script.wasm" ./formatters/script
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -o "$(OUT)/$(FORMATTERS)/powerline.wasm" ./formatters/powerline
	cp formatters/*.star "$(OUT)/$(FORMATTERS)"
ifdef ZIG
	zig build-exe formatters/zig/main.zig -target wasm32-wasi -O ReleaseSmall -femit-bin="$(OUT)/$(FORMATTERS)/zig.wasm"
endif

# The empty environment keeps the demo away from the user's own set-up.
demo: programs
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -i HOME="$$home" "$(OUT)/bin/topicline-mcp" <tools/demo/session.jsonl >/dev/null && \
	echo "Four publish_status calls later, the status line reads:" && echo && \
	env -i HOME="$$home" "$(OUT)/bin/topicline" statusline </dev/null

# The test cache cannot see into the programs that the tests build and run.
test:
	go test -count=1 $(TESTFLAGS) ./...
ifndef ZIG
	@echo "Skipped the Zig formatter: Zig 0.15 is not on PATH."
endif

lint: build/tools/$(GOLANGCI_LINT)/golangci-lint
	$< run ./...
	go vet ./...

build/tools/%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

install: build
	install -d "$(DEST)/bin" "$(DEST)/$(FORMATTERS)"
	install -m 644 "$(OUT)/$(FORMATTERS)"/* "$(DEST)/$(FORMATTERS)"
	install "$(OUT)"/bin/* "$(DEST)/bin"

setup: install
	"$(DEST)/bin/topicline" install

bench: build
	$(GO_BUILD) -o "$(OUT)/bench/" ./tools/bench/...
	"$(OUT)/bench/bench" -prefix "$(OUT)" $(BENCHFLAGS)

stress:
	go test -count=1 -v ./e2e -run '^TestStress$$' -stress.writers 32 -stress.rounds 300

clean:
	rm -rf build dist
