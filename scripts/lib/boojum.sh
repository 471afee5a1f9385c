# shellcheck shell=bash disable=SC2154
# Building Boojum. Source build.sh and rust.sh first.

# Builds bench/boojum/peer for this CPU, and sets WEFT_BOOJUM to its program. Its AVX-512 code
# compiles only with the nightly features of an older Rust, which comes from conda-forge or rustup.
need_boojum() {
    local version=1.87 installer old_cargo
    local folder=$cache/rust-$version
    need_rust
    installer=$(command -v micromamba mamba conda | head -n 1) || true
    if [ -n "$installer" ] || [ -x "$folder/bin/cargo" ]; then
        if [ ! -x "$folder/bin/cargo" ]; then
            say "installing Rust $version in $folder"
            quietly "$installer" create -y -p "$folder" --override-channels -c conda-forge "rust=$version"
        fi
        old_cargo=(env "PATH=$folder/bin:$PATH" cargo)
    else
        quietly rustup toolchain install "$version" --profile minimal --no-self-update
        old_cargo=(rustup run "$version" cargo)
    fi
    say "building Boojum for this CPU, which takes minutes the first time"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-C target-cpu=native" quietly "${old_cargo[@]}" build --locked --release \
        --manifest-path "$root/bench/boojum/peer/Cargo.toml" --target-dir "$cache/boojum-target"
    export WEFT_BOOJUM=$cache/boojum-target/release/boojum-peer
}
