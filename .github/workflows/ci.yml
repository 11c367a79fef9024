name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - if: runner.os != 'Windows'
        run: make test
      # Windows has no make, and the tests of the real programs are for Unix.
      - if: runner.os == 'Windows'
        run: go test ./...

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # make api reads the released commits.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make lint api

  release:
    if: github.ref_type == 'tag'
    needs: [test, lint]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Check that the tag names this version
        run: grep -F "const Number = \"${GITHUB_REF_NAME#v}\"" internal/version/version.go
      - run: make dist RELEASE_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/topicline* dist/install.sh dist/SHA256SUMS dist/npm/*
