# shellcheck shell=bash disable=SC2154
# Shared by the scripts that build Rust packages. Source build.sh first.

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/cargo-target}
# The packages link the library that is already built, so a change to it needs no Rust build.
export WEFT_LIBRARY_DIR=${WEFT_LIBRARY_DIR:-$root/build}
export WEFT_COMMAND=${WEFT_COMMAND:-$root/build/weft}
export LD_LIBRARY_PATH=$WEFT_LIBRARY_DIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# Stwo's prover uses unstable features of Rust.
export RUSTC_BOOTSTRAP=stwo

# Puts cargo on the path. If there is none, a private Rust goes into the cache.
need_rust() {
    need_packages libclang1-19 libclang-common-19-dev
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

# run_benchmark FOLDER [CARGO-OPTION...] -- ARGUMENT... builds bench/FOLDER for this CPU, and
# becomes its program weft-FOLDER.
run_benchmark() {
    local name=$1 options=()
    while shift && [ "$1" != -- ]; do
        options+=("$1")
    done
    need_rust
    if [ "$WEFT_LIBRARY_DIR" = "$root/build" ]; then
        configure build
        quietly cmake --build "$root/build" -j "$jobs" --target weft_cli
    fi
    say "building bench/$name for this CPU, which can take minutes the first time"
    (cd "$root/bench/$name" && RUSTFLAGS="-C target-cpu=native" \
        quietly cargo build --locked --release --bin "weft-$name" "${options[@]}")
    exec "$CARGO_TARGET_DIR/release/weft-$name" "${@:2}"
}
