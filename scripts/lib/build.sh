# shellcheck shell=bash
# Configuring and building, with the set-up that it takes.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need_build_packages() {
    need_packages build-essential cmake ninja-build pkg-config curl ca-certificates \
        libhwloc-dev libssl-dev libjansson-dev libcsv-dev libcriterion-dev
}

# build FOLDER [CMAKE-OPTION...] builds in that folder of the checkout.
build() {
    local folder=$root/$1 generator=()
    shift
    need_build_packages
    "$root/scripts/build-starpu" >/dev/null
    say "building in $folder"
    [ -e "$folder/CMakeCache.txt" ] || generator=(-G Ninja)
    quietly cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
    quietly cmake --build "$folder" -j "$jobs"
}
