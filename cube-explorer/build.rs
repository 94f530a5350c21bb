//! Embeds the built page and its WebAssembly engine, as far as they are there.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn folder_in(variable: &str) -> PathBuf {
    env::var_os(variable).expect("set by Cargo").into()
}

/// `cargo install --git` runs no make, and a build script may write only to its own folder.
fn build_page(web: &Path, output: &Path) -> Option<PathBuf> {
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    if !is_release || !succeeds(&mut Command::new(web.join("has-node.sh"))) {
        return None;
    }
    let script = r#"rm -rf web && cp -R "$0" web && cd web && npm ci && npm run --silent build"#;
    if !succeeds(Command::new("sh").args(["-c", script]).arg(web).current_dir(output)) {
        println!("cargo::warning=npm could not build the page of `cube view`");
        return None;
    }
    Some(output.join("web/dist"))
}

fn main() -> io::Result<()> {
    if env::var_os("CARGO_FEATURE_SERVER").is_none() {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    let (web, output) = (folder_in("CARGO_MANIFEST_DIR").join("web"), folder_in("OUT_DIR"));
    let (built, engine) = (web.join("dist"), web.join("engine.wasm"));
    // Watching a path that is missing would rebuild the crate every time.
    let watched = if built.is_dir() && engine.is_file() {
        &["web/dist", "web/engine.wasm"][..]
    } else {
        &["web"]
    };
    watched.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));

    let mut table = String::new();
    let mut embed = |name: &str, path: &Path| {
        _ = writeln!(table, "({name:?}, include_bytes!({path:?})),");
    };
    let page = if built.is_dir() { Some(built) } else { build_page(&web, &output) };
    let mut folders = Vec::from_iter(page.map(|page| (String::new(), page)));
    while let Some((prefix, folder)) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
            if path.is_dir() { folders.push((name + "/", path)) } else { embed(&name, &path) }
        }
    }
    if engine.is_file() {
        embed("engine.wasm", &engine);
    }
    fs::write(output.join("page.rs"), format!("&[{table}]"))
}
