PREFIX ?= $(HOME)/.local
OUT ?= build
DIST ?= dist
TARGETS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
PACKAGES ?= deb rpm
FUZZTIME ?= 3m

GOLANGCI_LINT = v2.15.0
APIDIFF = v0.0.0-20261121134650-e1094eeca1b5
NFPM = v2.48.0
GREMLINS = v0.6.0
HOST_PACKAGES = @openai/codex@latest @google/gemini-cli@latest @qwen-code/qwen-code@latest @github/copilot@latest opencode-ai@latest
RELEASED = db60dcf 2ec8aad 139f1ef
MUTATED ?= core render internal/guest cmd/internal/topic cmd/internal/team cmd/internal/history cmd/internal/window cmd/internal/line cmd/internal/setup
OPTIONAL = tmux zsh git git-lfs curl node pwsh chromium nginx nats-server ntfy dbus-daemon dunst sshd kitty Xvfb rustc jq ccusage
# golangci-lint vets this machine's system. No source differs by architecture.
VETTED = linux-arm64 darwin-arm64 windows-amd64
# A test binary that is run through this has a network with nothing but loopback.
OFFLINE = -exec "unshare --map-root-user --net sh -c 'ip link set lo up && exec \$$0 \"\$$@\"'"
VERSION = $(shell sed -n 's/^const Number = "\(.*\)"/\1/p' internal/version/version.go)
FORMATTERS = share/topicline/formatters
# The example is written for this version, and Zig's library changes with each.
ZIG := $(filter 0.15.%,$(shell zig version 2>/dev/null))
# With the same flags everywhere, builds, tests and linters share one compilation of the dependencies for each system.
export CGO_ENABLED = 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath
GO_BUILD = go build -buildvcs=false -ldflags='-s -w'
# The tag leaves out go-runewidth's look at the locale, which costs every start a regular expression.
# It is only for the status line, because it also turns fsnotify off.
build_programs = $(2) $(GO_BUILD) -tags appengine -o "$(1)" ./cmd/topicline-statusline && \
  $(2) $(GO_BUILD) -o "$(1)" ./cmd/topicline ./cmd/topicline-mcp ./cmd/topicline-hub
# Archives, packages and man pages carry the commit's time, so that a build can be repeated.
export SOURCE_DATE_EPOCH ?= $(or $(shell git log -1 --format=%ct 2>/dev/null),315532800)
# A shell such as zsh passes on the ~ in PREFIX=~/x as it is.
DEST = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

.PHONY: build programs formatters manual demo test systems npm hosts claude firefox terminals vscode lint api install setup bench stress fuzz mutate dist clean

build: programs formatters

programs:
	$(call build_programs,$(OUT)/bin/)

formatters:
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -o "$(OUT)/$(FORMATTERS)/script.wasm" ./formatters/script
	GOOS=wasip1 GOARCH=wasm $(GO_BUILD) -o "$(OUT)/$(FORMATTERS)/powerline.wasm" ./formatters/powerline
	cp formatters/*.star "$(OUT)/$(FORMATTERS)"
ifneq ($(ZIG),)
	zig build-exe formatters/zig/main.zig -target wasm32-wasi -O ReleaseSmall -femit-bin="$(OUT)/$(FORMATTERS)/zig.wasm"
endif

manual:
	go run -tags manual ./cmd/topicline "$(OUT)/share"
	go run -tags manual ./cmd/topicline-hub "$(OUT)/share"

# The empty environment keeps the demo away from the user's own set-up.
demo:
	$(GO_BUILD) -o "$(OUT)/bin/" ./cmd/topicline-mcp ./cmd/topicline-statusline
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -i HOME="$$home" "$(OUT)/bin/topicline-mcp" <tools/demo/session.jsonl >/dev/null && \
	echo "Four publish_status calls later, the status line reads:" && echo && \
	env -i HOME="$$home" "$(OUT)/bin/topicline-statusline" </dev/null

# The test cache cannot see into the programs that the tests build and run.
test:
	$(if $(filter -race,$(TESTFLAGS)),CGO_ENABLED=1) go test -count=1 -parallel 4 -timeout 40m $(TESTFLAGS) ./...
	@for program in $(OPTIONAL); do \
	  command -v $$program >/dev/null || echo "Skipped the tests that need $$program: it is not on PATH."; \
	done
ifeq ($(ZIG),)
	@echo "Skipped the Zig formatter: Zig 0.15 is not on PATH."
endif

# These need wine, pwsh, qemu, dpkg and rpm; see CONTRIBUTING.md.
systems: build/tools/$(NFPM)/nfpm
	go test -count=1 -timeout 30m -v ./e2e -run '^TestSystem' -systems

# This needs Node and npm, and no network.
npm:
	go test -count=1 -v ./e2e -run '^TestNPM' -npm

# This fetches the other coding agents with npm.
hosts:
	npm install --prefix build/hosts --ignore-scripts --no-audit --no-fund $(HOST_PACKAGES)
	go test -count=1 -v -timeout 30m $(OFFLINE) ./e2e -run '^TestRealHosts$$' -hosts "$(CURDIR)/build/hosts/node_modules"

# This runs the copy of Claude Code that CLAUDE names, which also writes the declarations that the mod is checked against.
claude:
	@test -x "$(CLAUDE)" || { echo "Name a copy of Claude Code: make claude CLAUDE=/path/to/claude"; exit 1; }
	go test -count=1 -v $(OFFLINE) ./e2e -run '^TestRealClaudeCode' -claude "$(abspath $(CLAUDE))"
	npm install --prefix build/mod --no-audit --no-fund typescript@7 oxlint@1
	build/mod/node_modules/.bin/tsc -p mod
	build/mod/node_modules/.bin/oxlint --deny-warnings mod/hooks mod/tests cmd/internal/setup/hosts

terminals:
	go test -count=1 -v ./e2e -run '^TestTerminal' -terminals

vscode:
	npm install --prefix build/vscode --no-audit --no-fund typescript@7 oxlint@1 @types/vscode@1.85 @types/node@18
	build/vscode/node_modules/.bin/tsc -p vscode
	build/vscode/node_modules/.bin/oxlint --deny-warnings vscode
	rm -rf build/vsix && mkdir build/vsix && go run ./tools/dist build/vsix
	go test -count=1 -v $(OFFLINE) ./e2e -run '^TestVSCode' -vscode "$(CURDIR)/build/vsix"

firefox:
	go test -count=1 -v $(OFFLINE) ./e2e -run '^TestTheBoardInFirefox$$' -firefox

lint: build/tools/$(GOLANGCI_LINT)/golangci-lint
	$< run --build-tags manual ./...
	for target in $(VETTED); do GOOS=$${target%-*} GOARCH=$${target#*-} go vet ./... || exit; done

# Nothing that the released Go packages export may go or change.
api: build/tools/$(APIDIFF)/apidiff
	for release in $(RELEASED); do \
	  rm -rf build/released && mkdir -p build/released && git archive $$release | tar -x -C build/released || exit; \
	  for package in core render wasm skills; do \
	    (cd build/released && ../../$< -w $$package.api ./$$package) && \
	    broken=$$($< -incompatible build/released/$$package.api ./$$package) || exit; \
	    [ -z "$$broken" ] || { echo "$$package, since $$release: $$broken"; exit 1; }; \
	  done; \
	done

# Each mutant meets only the unit tests of its own package. gremlins copies its whole folder, so it gets one without build/.
mutate: build/tools/$(GREMLINS)/gremlins
	rm -rf build/mutants && mkdir -p build/mutants && git ls-files -co --exclude-standard | tar -cf - -T - | tar -x -C build/mutants
	cd build/mutants && for folder in $(MUTATED); do \
	  name=$${folder##*/} && \
	  GOFLAGS='-short -vet=off -ldflags=-s' ../../$< unleash --timeout-coefficient 10 --output $$name.json ./$$folder >$$name.txt && \
	  go run ./tools/mutants $$folder $$name.json || status=1; \
	done; exit $$status

build/tools/%/gremlins:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/go-gremlins/gremlins/cmd/gremlins@$*

build/tools/%/apidiff:
	GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff@$*

build/tools/%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

build/tools/%/nfpm:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$*

install: build
	install -d "$(DEST)/bin" "$(DEST)/$(FORMATTERS)"
	install "$(OUT)"/bin/* "$(DEST)/bin"
	install -m 644 "$(OUT)/$(FORMATTERS)"/* "$(DEST)/$(FORMATTERS)"

setup: install
	"$(DEST)/bin/topicline" install

bench: build
	$(GO_BUILD) -o "$(OUT)/bench/" ./tools/bench/...
	"$(OUT)/bench/bench" -prefix "$(OUT)" $(BENCHFLAGS)
	"$(OUT)/bench/live" -prefix "$(OUT)" $(LIVEFLAGS)

stress:
	go test -count=1 -v ./e2e -run '^TestStress' -stress.writers 32 -stress.rounds 300 -stress.faults 10
	go test -count=1 -v -parallel 4 ./cmd/internal/team/share -run '^TestFault' -stress.faults 10
	go test -count=1 -v -timeout 1h ./cmd/internal/window/checks -run '^TestNoVerdictContradicts' -stress.lines 10000 -stress.seed 2
	go test -count=1 -v -timeout 3h ./cmd/internal/window/fleet -run Simulated -histories 1000000

fuzz:
	for package in $$(go list ./... | grep -v /e2e); do \
	  for target in $$(go test -list '^Fuzz' $$package | grep ^Fuzz); do \
	    go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	  done; \
	done

dist: formatters manual $(if $(PACKAGES),build/tools/$(NFPM)/nfpm)
	rm -rf "$(OUT)/dist" && mkdir -p "$(DIST)" && rm -f "$(DIST)"/topicline*$(VERSION)* "$(DIST)"/npm/*.tgz
	for target in $(TARGETS); do \
	  folder="$(OUT)/dist/topicline-$(VERSION)-$$target"; \
	  $(call build_programs,$$folder/bin/,GOOS=$${target%-*} GOARCH=$${target#*-}) && \
	  cp -R "$(OUT)/share" "$$folder" && mkdir -p "$$folder/share/doc/topicline" && \
	  cp -R LICENSE README.md config.toml docs packaging/*.service "$$folder/share/doc/topicline" || exit; \
	done
	go run ./tools/dist -nfpm "build/tools/$(NFPM)/nfpm" -packages "$(PACKAGES)" -url "$(RELEASE_URL)" "$(DIST)" "$(OUT)"/dist/*

clean:
	rm -rf build dist
