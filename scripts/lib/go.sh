# shellcheck shell=bash disable=SC2154
# Shared by the scripts that build Go. Source common.sh first.

# Puts Go on the path, and the library where cgo finds it. Debian's Go fetches the release that
# go.mod asks for only from 1.21 on, so a missing one comes from go.dev into the cache.
need_go() {
    export PKG_CONFIG_PATH=$root/build${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    PATH=$PATH:/usr/local/go/bin:$cache/go/bin
    command -v go >/dev/null && return
    need_packages curl ca-certificates
    say "installing Go in $cache/go"
    mkdir -p "$cache"
    curl --proto '=https' --location --silent --show-error --fail \
        "https://go.dev/dl/go1.25.0.linux-$(dpkg --print-architecture).tar.gz" | tar -xz -C "$cache" ||
        die "cannot download Go; install 1.25 or later"
}
