//! `my-bridge install`: the plugin's two files, and what to do next.

mod clients;
mod known_vaults;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::output::print;
use super::{bundled_plugin, launch, open};
use crate::clients::command_line;
use crate::config::Options;

/// Puts the plugin in the vault at `folder`.
pub fn run(options: &Options, folder: PathBuf) -> Result<()> {
    ensure!(
        options.limits.is_empty(),
        "install saves no limits; run it without them, and add them to the line that it prints"
    );
    let server = open::server(options, &[folder])?;
    let vault = server.vault(None)?;

    let binary = launch::binary()?;
    let root = vault.root().to_string_lossy();
    let registration = clients::registration(&binary, &root, options.config_dir());

    let Some(main_js) = bundled_plugin::main_js() else {
        print(&format!(
            "The server works on the vault's files without the plugin.\n\n{registration}"
        ))?;
        bail!(
            "this binary was built by cargo alone and carries no plugin; \
             to get one, run `./build.sh install VAULT` in a checkout"
        );
    };
    ensure!(
        vault.config().folder().is_dir(),
        "{} does not exist; open the folder as a vault in Obsidian first, or give --config-dir",
        vault.config().folder().display()
    );

    let plugin_dir = vault.config().plugin_folder();
    let place = plugin_dir.display();
    write_plugin(&plugin_dir, main_js).with_context(|| {
        format!("the plugin cannot be written to {place}; check its permissions")
    })?;

    let doctor = command_line(&[&binary, "doctor", &root]);
    print(&format!(
        "The plugin is in {place}.\n\n\
         1. Restart Obsidian. Under Settings > Community plugins, \
         turn community plugins on and enable My Bridge.\n\
         2. Connect your client, as below.\n\
         3. Check it all with: {doctor}\n\n{registration}"
    ))
}

fn write_plugin(folder: &Path, main_js: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("main.js"), main_js)?;
    fs::write(folder.join("manifest.json"), bundled_plugin::MANIFEST)
}

/// Prints an `install` command for each vault that Obsidian has opened on this computer.
pub fn list_known_vaults() -> Result<()> {
    let vaults = known_vaults::find();
    if vaults.is_empty() {
        return print(
            "Obsidian knows no vault on this computer. Name the folder: my-bridge install VAULT\n",
        );
    }

    let binary = env::current_exe()?;
    print("Obsidian knows these vaults. Run the line for the one you want:\n")?;
    for vault in &vaults {
        let command = command_line(&[&binary.to_string_lossy(), "install", vault]);
        print(&format!("  {command}\n"))?;
    }
    Ok(())
}
