//! Embeds the built page, if there is one.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let page =
        Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo")).join("web/dist");
    // Watching a path that is missing would rebuild the crate every time.
    let watched = if page.is_dir() { "web/dist" } else { "web" };
    println!("cargo::rerun-if-changed={watched}");

    let mut folders = Vec::from_iter(page.is_dir().then(|| (String::new(), page)));
    let mut table = String::new();
    while let Some((prefix, folder)) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
            match path.is_dir() {
                true => folders.push((name + "/", path)),
                false => _ = writeln!(table, "({name:?}, include_bytes!({path:?})),"),
            }
        }
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("set by Cargo"));
    fs::write(output.join("page.rs"), format!("&[{table}]"))
}
