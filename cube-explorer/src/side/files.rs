//! Listings, sources, Score-P's configuration and saved state.

use cuber::{Flavour, Region};
use serde_json::{Value, json};

use crate::numbers::{Context, Range};
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::{Handle, Tree};
use crate::{Fault, Result, Store};

pub(super) const CONFIGURATION: &str = "scorep.cfg";
const MAX_REGIONS: usize = 2000;
pub(super) const STATE: &str = "*.view.json";
/// What Score-P writes in place of a file name.
const NO_FILES: [&str; 7] = ["", "MPI", "OMP", "PTHREAD", "CUDA", "OPENCL", "INTERNAL"];

/// A file that belongs to a measurement. A combination of reports has none.
pub(super) fn companion(store: &dyn Store, report: &Handle, name: &str) -> Result<Option<String>> {
    match &report.paths[..] {
        [path] => Ok(store.read_beside(path, name)?),
        _ => Ok(None),
    }
}

pub(super) fn file_of<'a>(region: &Region<'a>) -> Option<&'a str> {
    Some(region.module).filter(|module| !NO_FILES.contains(module))
}

pub(crate) fn files(store: &dyn Store, folder: &str) -> Result<Value> {
    Ok(json!({
        "entries": store.list(folder)?,
        "open": store.first(),
        "trace": store.trace_of(None).map(|(path, _)| path),
        "plugins": store.plugins(),
        "canWrite": store.can_write(),
    }))
}

pub(crate) fn runs(store: &dyn Store, paths: &[String]) -> Value {
    let reports: Vec<_> = paths.iter().filter_map(|path| store.report_in(path)).collect();
    json!({"reports": reports})
}

pub(crate) fn source(scene: &Scene<'_>, relocated: Option<&str>) -> Result<Value> {
    let (model, chosen) = (scene.model(), scene.chosen_calls()?);
    let region = model.definitions().region(model.callee(chosen.tree, chosen.latest()?));
    let file = file_of(&region);
    let wanted = relocated.or(file);
    let text =
        wanted.map(|file| scene.reader.request.explorer.store.read_source(file)).transpose()?;
    let [first, last] = [region.begin_line, region.end_line].map(|line| (line > 0).then_some(line));
    let text = text.flatten();
    let (regions, scale) = regions_in(scene, file.filter(|_| text.is_some()))?;
    Ok(json!({
        "file": file.unwrap_or(""),
        "firstLine": first,
        "lastLine": last,
        "text": text,
        "regions": regions,
        "scale": scale,
    }))
}

/// The regions that begin in a file, with their values, and the scale of all regions.
fn regions_in(scene: &Scene<'_>, file: Option<&str>) -> Result<(Vec<Value>, Value)> {
    let Some(file) = file else {
        return Ok((Vec::new(), scene.scale(&Context::default(), Range::EMPTY)));
    };
    let (model, flat) = (scene.model(), scene.plotted(Tree::Flat)?);
    let region = |row| model.definitions().region(model.callee(Tree::Flat, row));
    let is_here = |&row: &Row| region(row).module == file && region(row).begin_line > 0;
    let mut rows: Vec<_> = flat.shape.children(None).filter(is_here).take(MAX_REGIONS).collect();
    rows.sort_by_key(|&row| region(row).begin_line);
    let describe = |row| {
        let (label, value) = (model.label(Tree::Flat, row), flat.value(row, Flavour::Inclusive)?);
        Ok(json!({"row": row, "label": label, "line": region(row).begin_line, "value": value}))
    };
    let scale = scene.scale(&flat.context, flat.numbers()?.range);
    Ok((rows.into_iter().map(describe).collect::<Result<_>>()?, scale))
}

pub(crate) fn configuration(store: &dyn Store, report: &Handle) -> Result<Value> {
    let text = companion(store, report, CONFIGURATION)?.unwrap_or_default();
    let variable = |line: &str| {
        let (name, value) =
            line.trim().split_once('=').filter(|(name, _)| !name.starts_with('#'))?;
        let bare = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        Some(json!({"name": name.trim(), "value": bare.unwrap_or(value)}))
    };
    Ok(json!({"variables": cuber::text::lines(&text).filter_map(variable).collect::<Vec<_>>()}))
}

pub(crate) fn load_state(store: &dyn Store, path: &str) -> Result<Value> {
    let parse = |text: String| serde_json::from_str::<Value>(cuber::text::without_mark(&text));
    let state = store.read_beside(path, STATE)?.map(parse).transpose();
    let state =
        state.map_err(|error| Fault::Report(format!("the saved state of {path}: {error}")))?;
    Ok(json!({"state": state}))
}

pub(crate) fn save_state(store: &dyn Store, path: &str, state: &Value) -> Result<Value> {
    store.write_beside(path, STATE, &format!("{state}\n"))?;
    Ok(json!({}))
}
