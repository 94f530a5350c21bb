//! The user's preferences, in one JSON file that all windows and servers share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use cuber::{Error, ErrorKind, Result};
use serde_json::{Map, Value};

pub(super) fn read(file: &Path) -> Result<Map<String, Value>> {
    if !file.exists() {
        return Ok(Map::new());
    }
    serde_json::from_str(&cuber::files::read_text(file)?).map_err(|error| {
        Error::new(ErrorKind::Syntax, format!("{error}; mend the file, or remove it")).in_file(file)
    })
}

pub(super) fn set(file: &Path, name: &str, value: &Value) -> Result<()> {
    let blame = |error: io::Error| Error::from(error).in_file(file);
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map_err(blame)?;
    // The file is replaced and not rewritten, so its folder carries the lock. Some network file
    // systems have no locks, and then two writes in one instant may lose one of the values.
    let lock = File::open(folder).map_err(blame)?;
    _ = lock.lock();
    let mut values = read(file)?;
    values.insert(name.to_owned(), value.clone());
    cubew::write_whole(file, |out| writeln!(out, "{:#}", Value::Object(values))).map_err(blame)
}
