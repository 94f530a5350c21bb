//! Prints the summary that the page would get of a report in this folder: `ask REPORT`.

use std::sync::atomic::AtomicBool;

use cube_explorer::{Explorer, Folders};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).ok_or("usage: ask REPORT")?;
    let explorer = Explorer::new(Folders::new(&[".".into()])?);
    let question = serde_json::json!({"ask": "summary", "report": {"paths": [name]}});
    println!("{}", explorer.answer(&question.to_string(), &AtomicBool::new(false)));
    Ok(())
}
