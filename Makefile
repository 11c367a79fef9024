PREFIX ?= $(HOME)/.local
OUT ?= build
GOLANGCI_LINT = v2.15.0

GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'
# A shell such as zsh passes on the ~ in PREFIX=~/x as it is.
DEST = $(DESTDIR)$(if $(filter ~%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

.PHONY: build demo test lint install clean

build:
	$(GO_BUILD) -o "$(OUT)/bin/" ./cmd/...

# The empty environment keeps the demo away from the user's own set-up.
demo: build
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -i HOME="$$home" "$(OUT)/bin/topicline-mcp" <tools/demo/session.jsonl >/dev/null && \
	echo "Four publish_status calls later, the status line reads:" && echo && \
	env -i HOME="$$home" "$(OUT)/bin/topicline" statusline </dev/null

# The test cache cannot see into the programs that the tests build and run.
test:
	go test -count=1 $(TESTFLAGS) ./...

lint: build/tools/$(GOLANGCI_LINT)/golangci-lint
	$< run ./...
	go vet ./...

build/tools/%/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

install: build
	install -d "$(DEST)/bin"
	install "$(OUT)"/bin/* "$(DEST)/bin"

clean:
	rm -rf build dist
