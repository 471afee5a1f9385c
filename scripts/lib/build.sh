# shellcheck shell=bash
# Configuring and building, with the set-up that it takes.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need_build_packages() {
    need_packages build-essential cmake ninja-build pkg-config curl ca-certificates \
        libhwloc-dev libssl-dev libjansson-dev libcsv-dev libcriterion-dev
}

# configure FOLDER [CMAKE-OPTION...] prepares that folder of the checkout.
configure() {
    local folder=$root/$1 generator=()
    shift
    need_build_packages
    [[ "$*" = *-DWEFT_CUDA=/* ]] || "$root/scripts/build-starpu" >/dev/null
    say "building in $folder"
    [ -e "$folder/CMakeCache.txt" ] || generator=(-G Ninja)
    quietly cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
}

# build FOLDER [CMAKE-OPTION...] builds everything there.
build() {
    configure "$@"
    quietly cmake --build "$root/$1" -j "$jobs"
}

# configure_cuda FOLDER [CMAKE-OPTION...] is configure, with GPU support.
configure_cuda() {
    local toolkit
    need_build_packages
    toolkit=$("$root/scripts/install-cuda")
    "$root/scripts/build-starpu" --cuda >/dev/null
    configure "$@" "-DWEFT_CUDA=$toolkit"
}

# Prints the path of each shared library that the programs load, except for those of glibc.
foreign_libraries() {
    local listing
    listing=$(ldd "$@")
    [[ $listing != *'not found'* ]] || die "a library is missing: $listing"
    grep -vE '^\s*lib(c|m|mvec|dl|rt|pthread|resolv|anl|util)\.so' <<<"$listing" |
        sed -nE 's/.* => (.*) \(0x.*/\1/p' | sort -u
}
