//! Every lint and test, the quick ones first.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::build::WASM_TARGET;
use crate::docs;
use crate::shell::{cargo, node, output, run};

const OTHER_SYSTEMS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// Everything but the plugin, tests included.
const NATIVE_CODE: &str = "--workspace --exclude plugin --all-targets --features xtask/package";
/// `cargo fmt` does not see the modules that a macro declares, nor crates outside the workspace.
const UNSEEN_BY_CARGO_FMT: [&str; 3] = ["mcp-server/src/tools", "fuzz/fuzz_targets", "fuzz/src"];
/// What the real Obsidian answered. It is not part of the repository.
const RECORDINGS: &str = "../shared/data";

/// Stops at the first check that fails. The server and the plugin must have been built.
pub fn all() -> Result<()> {
    check_rust_format()?;
    lint_javascript()?;
    docs::check()?;
    lint_rust()?;
    lint_other_systems()?;
    test_rust()?;
    test_processes()
}

fn check_rust_format() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;

    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--check", "--edition", "2024"]);
    for folder in UNSEEN_BY_CARGO_FMT {
        rustfmt.args(files_in(folder, ".rs")?);
    }
    run(&mut rustfmt)
}

fn lint_javascript() -> Result<()> {
    run(node()?.args(["node_modules/prettier/bin/prettier.cjs", "--check", "."]))?;
    run(node()?.args(["node_modules/eslint/bin/eslint.js", "--max-warnings=0"]))?;
    run(node()?.arg("node_modules/typescript/bin/tsc"))
}

fn lint_rust() -> Result<()> {
    clippy(NATIVE_CODE)?;
    clippy(&format!("--package plugin --target {WASM_TARGET}"))
}

fn clippy(selection: &str) -> Result<()> {
    let arguments = format!("clippy --locked {selection} -- --deny warnings");
    run(&mut cargo(&arguments))
}

fn lint_other_systems() -> Result<()> {
    for target in OTHER_SYSTEMS {
        if is_installed(target)? {
            clippy(&format!("{NATIVE_CODE} --target {target}"))?;
        } else {
            eprintln!("Skipped the lints for {target}; add it with `rustup target add {target}`.");
        }
    }
    Ok(())
}

fn is_installed(target: &str) -> Result<bool> {
    let arguments = ["--print", "target-libdir", "--target", target];
    let libraries = output(Command::new("rustc").args(arguments))?;
    Ok(Path::new(libraries.trim()).is_dir())
}

/// The tests that need the recordings are marked `#[ignore]`, so that they never pass without them.
fn test_rust() -> Result<()> {
    if Path::new(RECORDINGS).is_dir() {
        return run(&mut cargo("test --locked -- --include-ignored"));
    }

    run(&mut cargo("test --locked"))?;
    eprintln!("Skipped the comparisons with recordings: {RECORDINGS} is not there.");
    Ok(())
}

fn test_processes() -> Result<()> {
    // One file at a time, since the plugin has only ten ports.
    let options = ["--test", "--test-concurrency=1", "--test-reporter=spec"];
    run(node()?.args(options).args(files_in("tests", ".test.mjs")?))
}

fn files_in(folder: &str, ending: &str) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).with_context(|| format!("{folder} cannot be listed"))?;

    let mut files = Vec::new();
    for entry in entries {
        let file = format!("{folder}/{}", entry?.file_name().display());
        if file.ends_with(ending) {
            files.push(file);
        }
    }
    Ok(files)
}
