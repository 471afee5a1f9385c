//! Generates `sys` from the C headers, and builds the C library, unless `WEFT_LIBRARY_DIR` names a
//! folder that holds a `libweft.so`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// What the C library is made from, besides its headers.
const SOURCES: [&str; 8] =
    ["CMakeLists.txt", "cmake", "graph", "kernels", "pipelines", "scheduler", "scripts", "tasks"];

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Returns what the command prints.
fn run(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}\n{command:?} failed; see Weft's docs/rust.md");
    printed.trim_end().to_owned()
}

fn generate_bindings(root: &Path, out: &Path) {
    let include = root.join("include");
    watch(&include);
    let entries = fs::read_dir(include.join("weft")).expect("the checkout has the C headers");
    let mut headers: Vec<String> =
        entries.flatten().map(|entry| entry.path().display().to_string()).collect();
    headers.sort();
    bindgen::builder()
        .headers(headers)
        .clang_arg(format!("-I{}", include.display()))
        .allowlist_item("(weft|WEFT)_.*")
        .opaque_type("FILE")
        .prepend_enum_name(false)
        .derive_default(true)
        .generate_comments(false)
        .generate()
        .expect("the C headers parse")
        .write_to_file(out.join("sys.rs"))
        .expect("the bindings are written");
}

/// Cargo cannot give a dependency's library a search path at run time, so programs load this one
/// by its full path. It lies beside StarPU in Weft's cache, and so outlasts cargo's own folders.
fn library_home(root: &Path, out: &Path) -> PathBuf {
    let script = ["-c", r#"source "$0" && echo "$cache""#];
    let cache = run(Command::new("bash").args(script).arg(root.join("scripts/lib/common.sh")));
    let mut hasher = DefaultHasher::new();
    out.hash(&mut hasher);
    Path::new(&cache).join(format!("rust-{:016x}", hasher.finish()))
}

fn build_library(root: &Path, out: &Path) {
    for source in SOURCES {
        watch(&root.join(source));
    }
    let (folder, home) = (out.join("build"), library_home(root, out));
    let mut configure = Command::new("cmake");
    configure.arg("-S").arg(root).arg("-B").arg(&folder).arg("-DWEFT_CLI=OFF");
    configure.arg(format!("-DWEFT_HOME={}", home.display()));
    for option in ["WEFT_STARPU", "WEFT_CUDA_ARCHITECTURES"] {
        configure.arg(match variable(option) {
            Some(value) => format!("-D{option}={value}"),
            None => format!("-U{option}"),
        });
    }
    if cfg!(feature = "cuda") {
        variable("CUDA_HOME");
        let toolkit = run(&mut Command::new(root.join("scripts/install-cuda")));
        configure.arg(format!("-DWEFT_CUDA={toolkit}"));
    }
    run(&mut configure);
    let jobs = env::var("NUM_JOBS").expect("cargo sets NUM_JOBS");
    run(Command::new("cmake").arg("--build").arg(&folder).args(["--target", "weft", "-j", &jobs]));
    link_shared(&home);
}

fn link_shared(folder: &Path) {
    let shown = folder.display();
    assert!(folder.join("libweft.so").exists(), "{shown} holds no libweft.so");
    println!("cargo::rustc-link-search=native={shown}");
    println!("cargo::rustc-link-lib=dylib=weft");
}

fn main() {
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo names its folders"));
    let (root, out) = (folder("CARGO_MANIFEST_DIR").join("../.."), folder("OUT_DIR"));
    generate_bindings(&root, &out);
    match variable("WEFT_LIBRARY_DIR") {
        Some(built) => link_shared(Path::new(&built)),
        None => build_library(&root, &out),
    }
}
