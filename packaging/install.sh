#!/bin/sh
# Installs or upgrades topicline's programs for one user. With --uninstall it takes them out of every host, and removes them.
#
#   TOPICLINE_RELEASE_URL   the address under which the release's archives and SHA256SUMS lie
#   TOPICLINE_PREFIX        the folder that gets bin and share; ~/.local by default
#
# The braces make the shell read all of this before it runs any, so a download that is cut off does nothing.
{
set -eu

release=${TOPICLINE_RELEASE_URL:-}
prefix=${TOPICLINE_PREFIX:-${HOME:?set HOME or TOPICLINE_PREFIX}/.local}
case $prefix in
  \~ | \~/*) prefix=$HOME${prefix#\~} ;;
  /*) ;;
  *) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
# This file lists the others, so that an upgrade or an uninstall removes exactly what was installed.
list=share/topicline/installed-files
download='' staged='' made=''

# Some shells' echo changes the backslashes in a path.
say() { printf '%s\n' "$1"; }

# quote writes a word so that a shell reads it back as it is.
quote() { say "$1" | sed "s/'/'\\\\''/g; 1s/^/'/; \$s/\$/'/"; }

fail() {
  say "topicline: $1" >&2
  exit 1
}

give_up() { fail "$1; nothing was changed"; }

clean_up() {
  rm -rf "$download" "$staged"
  printf '%s' "$made" | while IFS= read -r folder; do rmdir "$folder" 2>/dev/null || true; done
}

# make_folder notes each folder that it makes, the innermost first, so that one that stays empty is removed again.
make_folder() {
  [ ! -d "$1" ] || return 0
  make_folder "$(dirname "$1")"
  mkdir "$1" || give_up "cannot make $1; name another folder in TOPICLINE_PREFIX"
  made="$1
$made"
}

fetch() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --speed-limit 1 --speed-time 60 --output "$download/$1" "${release%/}/$1"
  elif command -v wget >/dev/null; then
    wget -q -T 60 -O "$download/$1" "${release%/}/$1"
  else
    give_up "this needs curl or wget"
  fi || give_up "cannot download $1; check the network and TOPICLINE_RELEASE_URL"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

find_target() {
  case $(uname -s) in
    Linux) target=linux ;;
    Darwin) target=darwin ;;
    *) give_up "this script is for Linux and macOS; on Windows, use the zip archive or the npm package" ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) target=$target-amd64 ;;
    aarch64 | arm64) target=$target-arm64 ;;
    *) give_up "there is no build for $(uname -m); build topicline from its source" ;;
  esac
}

fetch_archive() {
  fetch SHA256SUMS
  entry=$(tr -d '\r' <"$download/SHA256SUMS" | grep -E "^[0-9a-f]{64} [ *]topicline-[0-9A-Za-z.+-]+-$target\\.tar\\.gz\$" | tail -n 1)
  [ -n "$entry" ] || give_up "the release's SHA256SUMS lists no archive for $target"
  archive=${entry##*[ *]}
  fetch "$archive"
  [ "$(sha256 <"$download/$archive")" = "${entry%% *}" ] || give_up "$archive does not have the SHA-256 that the release lists"
}

# stage unpacks within the prefix, from where each file can take its place in one step, even that of a running program.
stage() {
  make_folder "$prefix"
  staged=$(mktemp -d "$prefix/.topicline.XXXXXX") || give_up "cannot write to $prefix; name another folder in TOPICLINE_PREFIX"
  # GNU tar would take a backslash in the name of a folder for an escape.
  (cd "$staged" && tar -xzof - --strip-components 1) <"$download/$archive" || give_up "cannot unpack $archive"
  version=$("$staged/bin/topicline" --version </dev/null) || give_up "the programs do not run on this machine"
  (cd "$staged" && find bin share -type f) >"$download/files"
  echo "$list" >>"$download/files"
  cp "$download/files" "$staged/$list"
  while IFS= read -r file; do
    folder=$(dirname "$prefix/$file")
    make_folder "$folder"
    if [ ! -w "$folder" ] || [ -d "$prefix/$file" ]; then
      give_up "cannot write $prefix/$file; name another folder in TOPICLINE_PREFIX"
    fi
  done <"$download/files"
}

# remove_files takes their names on stdin.
remove_files() {
  while IFS= read -r file; do
    rm -f "$prefix/$file"
    (cd "$prefix" && rmdir -p "$(dirname "$file")") 2>/dev/null || true
  done
}

install() {
  [ -n "$release" ] || give_up "set TOPICLINE_RELEASE_URL to the address under which the release's files lie"
  find_target
  trap clean_up EXIT
  trap 'give_up "it was interrupted"' HUP INT TERM
  download=$(mktemp -d)
  fetch_archive
  stage
  grep -svxFf "$download/files" "$prefix/$list" >"$download/outdated" || true
  # Only renames are left, and they must not stop half-way.
  trap '' HUP INT TERM
  while IFS= read -r file; do mv -f "$staged/$file" "$prefix/$file"; done <"$download/files"
  remove_files <"$download/outdated"

  command=topicline
  say "Installed $version in $prefix/bin."
  # The programs look for share beside the folder that they really lie in, and in ~/.local.
  if [ ! -f "$prefix/bin/../$list" ] && [ ! -f "${HOME:-}/.local/$list" ]; then
    say "That folder is a link, so name the layout powerline by its path: $prefix/share/topicline/formatters/powerline.wasm"
  fi
  if [ "$(command -v topicline)" != "$prefix/bin/topicline" ]; then
    command=$(quote "$prefix/bin/topicline")
    say "Put that folder first on your PATH to run topicline by its name."
  fi
  say "To set up Claude Code, or to bring its set-up up to date, run: $command install"
}

uninstall() {
  [ -f "$prefix/$list" ] || give_up "this script has installed nothing in $prefix"
  [ -x "$prefix/bin/topicline" ] ||
    give_up "$prefix/bin/topicline is gone, and only it can take topicline out of the hosts; install again, and then uninstall"
  "$prefix/bin/topicline" uninstall --host all </dev/null || fail "the programs stay until the hosts can do without them"
  remove_files <"$prefix/$list"
  say "Removed topicline's programs from $prefix."
}

case $* in
  '') install ;;
  --uninstall) uninstall ;;
  *) give_up "the only option is --uninstall" ;;
esac
}
