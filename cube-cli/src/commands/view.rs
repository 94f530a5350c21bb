use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cube_explorer::{Folders, Server};

use super::trace::Unit;
use crate::error::note;
use crate::output::spare_reports;
use crate::{Error, Output, Result};

/// The same port is taken whenever it is free, so that an SSH tunnel can stay as it is.
const USUAL_PORT: u16 = 8330;

const EXAMPLES: &str = "\
The first line of output is the address. It holds a random token, without which every request is
refused. The server listens on this machine only, and runs until Ctrl+C.

Examples:
  cube view profile.cubex                 Explore a report; `cube profile.cubex` does the same
  cube view run.paje                      Show a trace, Pajé or OTF2, as a timeline
  cube view profile.cubex traces.otf2     Link a report and its trace
  cube view runs --source ~/code          Browse a folder of runs, with their source code
  cube view runs --no-open --port 8800    Serve on a cluster, for an SSH tunnel
  cube view --export run.html run.cubex   Make a page to mail to a colleague
  cube view --export explorer.html        Make an empty page, to drop reports on";

/// Explore reports and traces in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Reports, traces, or folders to browse; nothing outside them is served [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the explorer with the reports and traces as one HTML file, which needs no server
    #[arg(long, value_name = "FILE", conflicts_with_all = ["port", "source", "unit"])]
    export: Option<PathBuf>,
    /// Do not start a browser
    #[arg(long)]
    no_open: bool,
    /// The port to listen on [default: 8330, or else a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Load a plugin, which is a JavaScript module; can be repeated
    #[arg(long, value_name = "FILE")]
    plugin: Vec<PathBuf>,
    /// Show source files from this folder too; can be repeated
    #[arg(long, value_name = "FOLDER")]
    source: Vec<PathBuf>,
    /// The unit of a Pajé trace's times
    #[arg(long, value_enum, default_value = "s", ignore_case = true)]
    unit: Unit,
}

pub(crate) fn run(mut arguments: Arguments, out: &mut Output) -> Result<()> {
    if arguments.paths.is_empty() && arguments.export.is_none() {
        arguments.paths.push(".".into());
    }
    let mut folders = Folders::new(&arguments.paths)?;
    folders.set_trace_units_per_second(arguments.unit.per_second());
    arguments.plugin.iter().try_for_each(|file| folders.add_plugin(file))?;
    arguments.source.iter().try_for_each(|folder| folders.add_sources(folder))?;
    preferences_file().into_iter().for_each(|file| folders.keep_preferences_in(file));
    match &arguments.export {
        Some(page) => export(&folders, page),
        None => serve(folders, &arguments, out),
    }
}

fn export(folders: &Folders, page: &Path) -> Result<()> {
    // `--export run.cubex`, with the page's name forgotten, would replace a report.
    let suffix = page.extension().unwrap_or_default().to_ascii_lowercase();
    if suffix != "html" && suffix != "htm" && !cubew::is_stream(page) {
        let page = page.display();
        return Err(Error::usage(format_args!(
            "--export names the page, such as out.html, not '{page}'"
        )));
    }
    let reports: Vec<_> = folders.reports()?.into_iter().map(|(_, file)| file).collect();
    spare_reports(page, &reports)?;
    Output::write_whole(page, |out| {
        for trace in folders.export(out)? {
            note(format_args!("{trace} is large, and left out; name it to take it along"));
        }
        Ok(())
    })
}

fn serve(folders: Folders, arguments: &Arguments, out: &mut Output) -> Result<()> {
    if let Some(cause) = Server::missing_page() {
        return Err(Error::failure(cause));
    }
    let port = arguments.port.unwrap_or(0);
    let mut server = Server::bind(folders.clone(), arguments.port.unwrap_or(USUAL_PORT))
        .or_else(|_| Server::bind(folders, port))
        .map_err(|error| Error::failure(format_args!("cannot listen on port {port}: {error}")))?;
    server.set_manuals(env::var_os("CUBE_DOCPATH").iter().flat_map(env::split_paths));
    writeln!(out, "{}", server.address())?;
    out.flush()?;

    let connection = env::var("SSH_CONNECTION").ok();
    if let Some(connection) = &connection {
        let (port, login) = (server.port(), login(connection));
        writeln!(out, "On your own machine, run this and then open the address above:")?;
        writeln!(out, "  ssh -N -L {port}:127.0.0.1:{port} {login}")?;
        out.flush()?;
    }
    let has_display = ["BROWSER", "DISPLAY"].iter().any(|name| env::var_os(name).is_some());
    if !arguments.no_open && (connection.is_none() || has_display) {
        open_browser(&server.invitation());
    }
    note("Press Ctrl+C to stop.");
    server.run();
    Ok(())
}

/// `connection` holds the client's address and port, then this machine's.
fn login(connection: &str) -> String {
    let mut words = connection.split_whitespace().skip(2);
    // In a batch job the variable still describes the login node.
    let (host, port) = (words.next().unwrap_or("HOST"), words.next().filter(|&port| port != "22"));
    let user = env::var("USER").map(|user| format!("{user}@")).unwrap_or_default();
    match (env::var("SLURMD_NODENAME"), port) {
        (Ok(node), _) => format!("-J {user}{host}:{} {user}{node}", port.unwrap_or("22")),
        (_, Some(port)) => format!("-p {port} {user}{host}"),
        (_, None) => format!("{user}{host}"),
    }
}

fn open_browser(address: &str) {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let mut browser = Command::new(env::var_os("BROWSER").unwrap_or_else(|| opener.into()));
    browser.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    std::thread::spawn(move || {
        if !browser.status().is_ok_and(|status| status.success()) {
            note("No browser could be started: open the address above in one.");
        }
    });
}

fn preferences_file() -> Option<PathBuf> {
    let chosen =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let folder = chosen.or_else(|| Some(std::env::home_dir()?.join(".config")))?;
    Some(folder.join("cube-rs/explorer.json"))
}
