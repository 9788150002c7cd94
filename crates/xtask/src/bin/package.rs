//! Makes the release archive, the bundle for Claude Desktop, and their checksums, from what is in
//! `dist`. The task `package` builds that, and then runs this.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::io::{Cursor, Write};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use xtask::build::{binary, binary_name};
use xtask::shell::{node, run};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const FOLDER: &str = "dist/release";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROGRAM_MODE: u32 = 0o755;
const DOCUMENT_MODE: u32 = 0o644;

/// A file within an archive.
struct Member {
    name: String,
    bytes: Vec<u8>,
    mode: u32,
}

fn main() -> Result<()> {
    fs::create_dir_all(FOLDER)?;
    let name = format!("my-bridge-{VERSION}-{OS}-{ARCH}");
    let release = zip(&format!("{name}/"), &release_members()?)?;
    let bundle = zip("", &bundle_members()?)?;

    let mut files = vec![
        (format!("{name}.zip"), release),
        (format!("{name}.mcpb"), bundle),
    ];
    // Obsidian's community store fetches these two by name.
    for file in ["main.js", "manifest.json"] {
        files.push((file.to_owned(), fs::read(format!("dist/plugin/{file}"))?));
    }

    let mut checksums = String::new();
    for (file, bytes) in files {
        checksums += &format!("{}  {file}\n", hex::encode(Sha256::digest(&bytes)));
        fs::write(format!("{FOLDER}/{file}"), bytes)?;
    }

    fs::write(format!("{FOLDER}/SHA256SUMS"), &checksums)?;
    print!("In {FOLDER}:\n{checksums}");
    Ok(())
}

fn release_members() -> Result<Vec<Member>> {
    let mut members = vec![Member::server()?, Member::document("LICENSE")?];
    for entry in fs::read_dir("docs")? {
        let page = format!("docs/{}", entry?.file_name().display());
        members.push(Member::document(&page)?);
    }

    for path in [
        "CHANGELOG.md",
        "README.md",
        "README.ja.md",
        "deploy/my-bridge.service",
        "dist/plugin/main.js",
        "dist/plugin/manifest.json",
    ] {
        members.push(Member::document(path)?);
    }
    Ok(members)
}

fn bundle_members() -> Result<Vec<Member>> {
    let manifest = Member {
        name: "manifest.json".to_owned(),
        bytes: serde_json::to_vec_pretty(&bundle_manifest())?,
        mode: DOCUMENT_MODE,
    };
    validate(&manifest.bytes)?;
    Ok(vec![
        manifest,
        Member::server()?,
        Member::document("LICENSE")?,
    ])
}

/// Has the tool of the bundle format's makers check a manifest.
fn validate(manifest: &[u8]) -> Result<()> {
    const MCPB: &str = "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js";

    let file = format!("{FOLDER}/manifest.json");
    fs::write(&file, manifest)?;
    run(node()?.args([MCPB, "validate", &file]))?;
    fs::remove_file(file)?;
    Ok(())
}

impl Member {
    fn server() -> Result<Member> {
        Ok(Member {
            name: binary_name(),
            bytes: fs::read(binary())?,
            mode: PROGRAM_MODE,
        })
    }

    fn document(path: &str) -> Result<Member> {
        Ok(Member {
            name: path.trim_start_matches("dist/").to_owned(),
            bytes: fs::read(path).with_context(|| format!("{path} cannot be read"))?,
            mode: DOCUMENT_MODE,
        })
    }
}

/// An archive, in which every name starts with `prefix`.
fn zip(prefix: &str, members: &[Member]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for member in members {
        let options = SimpleFileOptions::default().unix_permissions(member.mode);
        archive.start_file(format!("{prefix}{}", member.name), options)?;
        archive.write_all(&member.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// The command that starts the unpacked server, and its arguments.
fn launcher() -> (String, Vec<String>) {
    let server = format!("${{__dirname}}/{}", binary_name());
    if cfg!(windows) {
        return (server, Vec::new());
    }

    // Claude Desktop drops the run bit when it unpacks a bundle.
    let script = r#"chmod u+x "$0"; exec "$0""#.to_owned();
    ("/bin/sh".to_owned(), vec!["-c".to_owned(), script, server])
}

fn bundle_manifest() -> Value {
    let platform = match OS {
        "windows" => "win32",
        "macos" => "darwin",
        other => other,
    };
    let (command, args) = launcher();

    json!({
        "manifest_version": "0.3",
        "name": "my-bridge",
        "display_name": "My Bridge",
        "version": VERSION,
        "description": "Read, search and edit an Obsidian vault, with undo.",
        "author": { "name": "The My Bridge authors" },
        "license": "MIT",
        "server": {
            "type": "binary",
            "entry_point": binary_name(),
            "mcp_config": {
                "command": command,
                "args": args,
                "env": {
                    "VAULT_PATH": "${user_config.vault}",
                    "MY_BRIDGE_READ_ONLY": "${user_config.read_only}",
                },
            },
        },
        "tools_generated": true,
        "compatibility": { "platforms": [platform] },
        "user_config": {
            "vault": {
                "type": "directory",
                "title": "Vault",
                "description": "Your vault's folder",
                "required": true,
            },
            "read_only": {
                "type": "boolean",
                "title": "Read-only",
                "description": "Drop every tool that writes",
                "default": false,
            },
        },
    })
}
