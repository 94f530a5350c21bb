//! The reports and the trace that the settings ask for: their names, and when they are written.

use std::ffi::OsString;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use crate::lock::{self, Locked};
use crate::shared::Shared;
use crate::snapshot::{self, Format};
use crate::trace::Trace;
use crate::{Error, Result, all_of, invalid, warn};

#[derive(Default)]
pub(crate) struct Outputs {
    forks: u64,
    reports: Vec<PathBuf>,
    /// Dropping this ends the thread that writes periodically.
    reporter: Option<Sender<()>>,
}

/// The outputs, of which the child of a fork inherits none.
fn outputs(shared: &Shared) -> Locked<'_, Outputs> {
    let mut outputs = shared.outputs.lock();
    if outputs.forks != lock::forks() {
        let own = Outputs { forks: lock::forks(), ..Outputs::default() };
        std::mem::forget(std::mem::replace(&mut *outputs, own));
    }
    outputs
}

pub(crate) fn add_report(shared: &Shared, path: &Path) -> Result<()> {
    let mut path = path.to_owned();
    if !Format::is_standard_stream(&path) {
        Format::of(&path)?;
        // The program may change its directory before the report is due.
        if path.is_relative() {
            let current = std::env::current_dir()?.into_os_string().into_vec();
            let escaped = current.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
            path = Path::new(&OsString::from_vec(escaped)).join(path);
        }
        // Better now than after a run of days. The folder may yet be made, so the report stays.
        let process = shared.state().process;
        let file = process.name_for(&path);
        if file.parent().is_some_and(|folder| !folder.is_dir()) {
            warn(&invalid("its folder does not exist yet").in_file(file));
        }
        process.reserve(&path);
    }
    let mut outputs = outputs(shared);
    if !outputs.reports.contains(&path) {
        outputs.reports.push(path);
    }
    Ok(())
}

pub(crate) fn start_trace(shared: &Shared, path: &Path) -> Result<()> {
    let mut state = shared.state();
    if state.trace.is_some() {
        return Err(invalid("a trace is being recorded already").in_file(path));
    }
    let process = state.process;
    process.reserve(path);
    let trace = Trace::create(process.file_to_write(path), process.rank.unwrap_or(0), state.origin);
    state.trace = Some(Arc::new(trace?));
    shared.announce(&mut state);
    Ok(())
}

/// `partial` says why the reports do not cover the whole run, if they do not.
fn write_reports(shared: &Arc<Shared>, reports: &[PathBuf], partial: Option<&str>) -> Result<()> {
    if reports.is_empty() {
        return Ok(());
    }
    let snapshot = snapshot::take(shared, partial);
    all_of(reports.iter().map(|path| snapshot.write(path)))
}

pub(crate) fn finish(shared: &Arc<Shared>) -> Result<()> {
    let mut outputs = outputs(shared);
    outputs.reporter = None;
    let written = write_reports(shared, &std::mem::take(&mut outputs.reports), None);
    let mut state = shared.state();
    let trace = state.trace.take();
    shared.announce(&mut state);
    drop(state);
    all_of([written, trace.map_or(Ok(()), |trace| trace.close(|| shared.now()))].into_iter())
}

pub(crate) fn repeat(shared: &Arc<Shared>, period: Duration) -> Result<()> {
    let mut outputs = outputs(shared);
    outputs.reporter = None;
    if !period.is_zero() {
        let ((sender, ended), shared) = (channel(), Arc::downgrade(shared));
        let thread = std::thread::Builder::new().name("cube-timers".into());
        without_signals(|| thread.spawn(move || report_every(period, &shared, &ended)))
            .map_err(|error| Error::from(error).context("cannot start a thread for 'every'"))?;
        outputs.reporter = Some(sender);
    }
    Ok(())
}

fn report_every(period: Duration, shared: &Weak<Shared>, ended: &Receiver<()>) {
    let mut has_failed = false;
    while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
        let Some(shared) = shared.upgrade() else { return };
        let partial = Some("the program was still running");
        let written = write_reports(&shared, &outputs(&shared).reports, partial);
        // A full disk is told once, and not at every try.
        written.as_ref().err().filter(|_| !has_failed).into_iter().for_each(warn);
        has_failed = written.is_err();
        let trace = shared.state().trace.clone();
        trace.inspect(|trace| trace.flush(|| shared.now()));
    }
}

/// A thread that is started in here never gets the signals that are meant for the program.
fn without_signals<T>(action: impl FnOnce() -> T) -> T {
    let (mut all, mut before) = (MaybeUninit::zeroed(), MaybeUninit::zeroed());
    // SAFETY: the pointers are to local signal sets, for which zeros are valid.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let result = action();
    // SAFETY: likewise.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut()) };
    result
}
