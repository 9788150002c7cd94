//! Builds the plugin, then the server with the plugin inside it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen_cli_support::Bindgen;

use crate::shell::{cargo, output, run};

pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";
const FLAG_SEPARATOR: &str = "\x1f";
const MAIN_JS: &str = "dist/plugin/main.js";
/// The oldest glibc that the server must start with, such as `2.28`.
const GLIBC_VARIABLE: &str = "MY_BRIDGE_GLIBC";

/// The server's file name on this system.
pub fn binary_name() -> String {
    format!("my-bridge{}", env::consts::EXE_SUFFIX)
}

/// Where [`all`] puts the server.
pub fn binary() -> PathBuf {
    Path::new("dist").join(binary_name())
}

/// Builds `dist/plugin` and the server.
pub fn all() -> Result<()> {
    plugin()?;
    let main_js = fs::read(MAIN_JS)?;
    server(&main_js)?;

    eprintln!(
        "Built {} and dist/plugin (main.js is {} KB).",
        binary().display(),
        main_js.len() / 1000
    );
    Ok(())
}

/// Builds `dist/plugin`.
pub fn plugin() -> Result<()> {
    let mut build = cargo("build --locked --profile wasm --package plugin --target");
    build.arg(WASM_TARGET);
    run(build.env("CARGO_ENCODED_RUSTFLAGS", flags_without_build_paths()?))?;

    let main_js = bundle(&target_dir()?.join(WASM_TARGET).join("wasm/plugin.wasm"))?;

    fs::create_dir_all("dist/plugin")?;
    fs::write(MAIN_JS, main_js)?;
    fs::copy("manifest.json", "dist/plugin/manifest.json")?;
    Ok(())
}

/// A panic's message names a source file, and so would name the user who built the plugin.
fn flags_without_build_paths() -> Result<String> {
    let cargo_home = match env::var_os("CARGO_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => env::home_dir().unwrap_or_default().join(".cargo"),
    };
    let sysroot = output(Command::new("rustc").args(["--print", "sysroot"]))?;

    let mut flags = vec![
        format!("--remap-path-prefix={}=cargo", cargo_home.display()),
        format!("--remap-path-prefix={}=rust", sysroot.trim()),
    ];
    // Each registry has a folder of its own, named after its host.
    for registry in fs::read_dir(cargo_home.join("registry/src"))
        .into_iter()
        .flatten()
    {
        let folder = registry?.path();
        flags.push(format!("--remap-path-prefix={}=crates", folder.display()));
    }
    Ok(flags.join(FLAG_SEPARATOR))
}

/// Obsidian loads only `main.js`, so the wasm and its glue go inside it.
fn bundle(wasm: &Path) -> Result<String> {
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .no_modules(true)?
        .remove_name_section(true)
        .omit_default_module_path(true)
        .generate_output()?;

    let shim = fs::read_to_string("plugin/shim.js")?;
    let encoded = BASE64_STANDARD.encode(bound.wasm_mut().emit_wasm());
    let glue = bound.js();
    Ok(format!(
        "{shim}\n\
         function bindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n\n\
         const WASM_BASE64 = \"{encoded}\";\n"
    ))
}

fn server(main_js: &[u8]) -> Result<()> {
    let target_dir = target_dir()?;

    // Written only when it differs, or cargo would build the server again each time.
    let embedded = target_dir.join("main.js");
    let is_current = fs::read(&embedded).is_ok_and(|saved| saved == main_js);
    if !is_current {
        fs::write(&embedded, main_js)?;
    }

    let (mut build, output_dir) = server_build(target_dir);
    build.args(["--locked", "--release", "--package", "my-bridge"]);
    run(build.env("MY_BRIDGE_PLUGIN_JS", embedded))?;
    replace_binary(&output_dir.join("release").join(binary_name()), &binary())
}

/// The command that builds the server, and the folder under which it puts its output.
///
/// A Linux program needs the glibc that it was linked with, or a later one. cargo-zigbuild links
/// with the version that is asked for, in place of this system's.
fn server_build(target_dir: PathBuf) -> (Command, PathBuf) {
    let Ok(glibc) = env::var(GLIBC_VARIABLE) else {
        return (cargo("build"), target_dir);
    };

    let target = format!("{}-unknown-linux-gnu", env::consts::ARCH);
    let build = cargo(&format!("zigbuild --target {target}.{glibc}"));
    (build, target_dir.join(target))
}

/// Copies a program to `target`, even while the one that is there runs.
pub fn replace_binary(source: &Path, target: &Path) -> Result<()> {
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }

    // A running program cannot be written over, but can be renamed, even on Windows.
    let old = target.with_extension("old");
    _ = fs::rename(target, &old);
    fs::copy(source, target).with_context(|| {
        let target = target.display();
        format!("{target} cannot be written; stop the servers that use it")
    })?;
    _ = fs::remove_file(old);
    Ok(())
}

/// This program is `debug/xtask` in it, wherever cargo has been told to put it.
fn target_dir() -> Result<PathBuf> {
    let this_program = env::current_exe()?;
    let folder = this_program.parent().and_then(Path::parent);
    Ok(folder
        .context("xtask is not in a target folder")?
        .to_owned())
}
