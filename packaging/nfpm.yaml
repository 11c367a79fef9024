# `make dist` runs nfpm with this file, in a folder that is laid out like /usr.
name: topicline
version: ${VERSION}
arch: ${GOARCH}
section: utils
maintainer: The topicline authors
license: MIT
description: |-
  Status line for coding agents
  Agents, scripts and people publish short named values, and see them in the
  status line of Claude Code and other hosts, in tmux or in a browser.
rpm:
  buildhost: topicline
contents:
  - {src: bin/*, dst: /usr/bin/}
  - {src: share/topicline, dst: /usr/share/topicline, type: tree}
  - {src: share/doc/topicline, dst: /usr/share/doc/topicline, type: tree}
  - {src: share/doc/topicline/LICENSE, dst: /usr/share/doc/topicline/copyright, packager: deb}
  - {src: share/man/man1/*, dst: /usr/share/man/man1/}
  - {src: share/bash-completion/completions/*, dst: /usr/share/bash-completion/completions/}
  - {src: share/fish/vendor_completions.d/*, dst: /usr/share/fish/vendor_completions.d/}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/site-functions/, packager: rpm}
  - {src: share/doc/topicline/topicline-hub.service, dst: /usr/lib/systemd/system/topicline-hub.service}
