//! Listings, sources, Score-P's configuration and saved state.

use cube_analysis::audit::source_file;
use cuber::Flavour;

use crate::protocol::{
    ConfigurationVariable, Fault, Listing, Number, ReportHandle, Result, RowId, Scale, Source,
    SourceRegion, Tree,
};
use crate::state::{OpenView, PaneSelections, Range};
use crate::store::{CONFIGURATION_FILE, STATE_FILE, Store};

const MAX_REGIONS: usize = 2000;

/// A file that belongs to a measurement. A combination of reports has none.
pub(super) fn companion(
    store: &dyn Store,
    report: &ReportHandle,
    name: &str,
) -> Result<Option<String>> {
    match &report.paths[..] {
        [path] => Ok(store.read_beside(path, name)?),
        _ => Ok(None),
    }
}

pub(super) fn listing(store: &dyn Store, folder: &str) -> Result<Listing> {
    Ok(Listing {
        entries: store.list(folder)?,
        links_outside: store.links_outside(folder),
        open: store.first(),
        trace: store.trace_of(None).map(|(path, _)| path),
        plugins: store.plugins(),
        can_write: store.can_write(),
    })
}

/// The text of a source file: from the folders of sources, or else from beside the report.
fn source_text(open_view: &OpenView<'_>, file: &str) -> Result<Option<String>> {
    let store = &*open_view.reader.request.session.store;
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains('*');
    match store.read_source(file)? {
        None if is_plain => companion(store, &open_view.view.report, name),
        found => Ok(found),
    }
}

pub(super) fn source(open_view: &OpenView<'_>, relocated: Option<&str>) -> Result<Source> {
    let model = open_view.model();
    let chosen = open_view.chosen_calls()?;
    let region = model.definitions().region(model.callee(chosen.tree, chosen.latest()?));
    let file = source_file(&region);
    let text = match (relocated, file) {
        // What the page names must lie in a folder that is served.
        (Some(path), _) => open_view.reader.request.session.store.read_source(path)?,
        (None, Some(file)) => source_text(open_view, file)?,
        (None, None) => None,
    };
    let (regions, scale) = regions_in(open_view, file.filter(|_| text.is_some()))?;
    let known = |line: i32| (line > 0).then_some(line);
    Ok(Source {
        file: file.unwrap_or("").to_owned(),
        first_line: known(region.begin_line),
        last_line: known(region.end_line),
        text,
        regions,
        scale,
    })
}

/// The regions that begin in a file, with their values, and the scale of all regions.
fn regions_in(open_view: &OpenView<'_>, file: Option<&str>) -> Result<(Vec<SourceRegion>, Scale)> {
    let Some(file) = file else {
        return Ok((Vec::new(), open_view.scale(&PaneSelections::default(), Range::EMPTY)));
    };
    let model = open_view.model();
    let flat = open_view.plotted(Tree::Flat)?;
    let region = |row| model.definitions().region(model.callee(Tree::Flat, row));
    let is_here = |&row: &RowId| region(row).module == file && region(row).begin_line > 0;
    let mut rows: Vec<_> = flat.row_tree.children(None).filter(is_here).take(MAX_REGIONS).collect();
    rows.sort_by_key(|&row| region(row).begin_line);
    let describe = |row| {
        Ok(SourceRegion {
            row,
            label: model.label(Tree::Flat, row).into_owned(),
            line: region(row).begin_line,
            value: Number(flat.value(row, Flavour::Inclusive)?),
        })
    };
    let scale = open_view.scale(&flat.selections, flat.numbers()?.range);
    Ok((rows.into_iter().map(describe).collect::<Result<_>>()?, scale))
}

pub(crate) fn configuration(
    store: &dyn Store,
    report: &ReportHandle,
) -> Result<Vec<ConfigurationVariable>> {
    let text = companion(store, report, CONFIGURATION_FILE)?.unwrap_or_default();
    let variable = |line: &str| {
        let (name, value) =
            line.trim().split_once('=').filter(|(name, _)| !name.starts_with('#'))?;
        let bare = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        Some(ConfigurationVariable {
            name: name.trim().into(),
            value: bare.unwrap_or(value).into(),
        })
    };
    Ok(cuber::text::lines(&text).filter_map(variable).collect())
}

pub(crate) fn state(store: &dyn Store, path: &str) -> Result<Option<serde_json::Value>> {
    let parse = |text: String| serde_json::from_str(cuber::text::without_mark(&text));
    let state = store.read_beside(path, STATE_FILE)?.map(parse).transpose();
    state.map_err(|error| Fault::Report(format!("the saved state of {path}: {error}")))
}
