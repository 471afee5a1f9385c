# shellcheck shell=bash disable=SC2154
# Shared by the scripts that build the Plonky3 harness. Source common.sh first.

harness=$root/bench/plonky3/Cargo.toml
export harness
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/cargo-target}
export WEFT_LIBRARY=${WEFT_LIBRARY:-$root/build/libweft.so}

# Puts cargo on the path. If there is none, a private Rust goes into the cache.
need_rust() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null && return
    export CARGO_HOME=$cache/rust/cargo RUSTUP_HOME=$cache/rust/rustup
    PATH=$CARGO_HOME/bin:$PATH
    cargo --version >/dev/null 2>&1 && return
    need_packages curl ca-certificates
    say "installing Rust in $cache/rust"
    local installer
    installer=$(curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs) ||
        die "cannot download rustup; install Rust 1.95 or later, with clippy and rustfmt"
    quietly sh -s -- -y --no-modify-path --default-toolchain 1.95.0 --profile minimal \
        --component clippy,rustfmt <<<"$installer"
}
