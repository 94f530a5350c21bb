//! The public writer: it checks each call, and gives up the report after a failed write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cube_format::data::{self, RowCompressor};
use cube_format::{anchor, container, limits};

use crate::archive::Archive;
use crate::metric::{OpenMetric, Workspace};
use crate::{
    CnodeId, Definitions, Error, MetricId, MetricKind, Options, ReservedRows, Result, Rows,
    ValueType, ValuesRef, invalid,
};

/// A report that is being written, one metric after the other.
///
/// A call that is refused with [`ErrorKind::Invalid`](crate::ErrorKind::Invalid) changes nothing.
/// After a failure to write, the unfinished file is gone and every call repeats the error.
/// Dropping the writer without [`finish`](Self::finish) leaves no file either.
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    options: Options,
    definitions: Definitions,
    archive: Result<Archive>,
    workspace: Workspace,
    open: Option<OpenMetric>,
    scratch: Vec<u8>,
    /// The numbers of call paths and locations that rows were laid out for.
    shape: Option<(usize, usize)>,
    expected_locations: Option<usize>,
    stored_as: BTreeMap<MetricId, Storage>,
}

/// What the members of a metric depend on.
type Storage = (ValueType, MetricKind, bool);

fn storage(definitions: &Definitions, id: MetricId) -> Storage {
    let metric = definitions.metric(id);
    (metric.value_type, metric.kind, metric.ghost)
}

impl Options {
    /// Starts a report at `path`, to which no suffix is added. [`write_whole`](crate::write_whole)
    /// says how it gets there.
    ///
    /// # Errors
    ///
    /// At once, if the folder is missing or cannot be written to.
    pub fn create(self, path: impl AsRef<Path>, definitions: Definitions) -> Result<Writer> {
        Writer::with_options(path.as_ref(), definitions, self)
    }
}

impl Writer {
    /// Starts a plain report at `path`. See [`Options`] for compression.
    ///
    /// ```
    /// use cubew::{Definitions, ErrorKind, Writer};
    ///
    /// let error = Writer::create("no-such-folder/profile.cubex", Definitions::new()).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At once, if the folder is missing or cannot be written to.
    pub fn create(path: impl AsRef<Path>, definitions: Definitions) -> Result<Self> {
        Options::new().create(path, definitions)
    }

    pub(crate) fn with_options(
        path: &Path,
        mut definitions: Definitions,
        options: Options,
    ) -> Result<Self> {
        // The ids in an anchor have no gaps. A reader hides these call paths again.
        definitions.unhide_cnodes();
        let cannot_create = |error: Error| error.context("cannot create the report").in_file(path);
        let mut workspace = Workspace::default();
        workspace.compressor = options.compress.then(RowCompressor::default);
        workspace.keeps_plain = options.plain;
        Ok(Self {
            path: path.to_owned(),
            options,
            definitions,
            archive: Ok(Archive::create(path).map_err(cannot_create)?),
            workspace,
            open: None,
            scratch: Vec::new(),
            shape: None,
            expected_locations: None,
            stored_as: BTreeMap::new(),
        })
    }

    /// The definitions that will go into the report.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The definitions, to extend them.
    ///
    /// Once a metric has begun, the call tree and the number of locations must stay as they are,
    /// and so must that metric's type, kind and visibility. Otherwise the report fails.
    pub fn definitions_mut(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    /// Makes rows `count` values long, for locations that will be defined only after the rows.
    pub fn expect_locations(&mut self, count: usize) {
        self.expected_locations = Some(count);
    }

    /// Ends the open metric for good and begins another. A metric that never begins is neutral.
    ///
    /// ```
    /// use cubew::{Rows, Writer};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("profile.cubex");
    /// let mut builder = cubew::ReportBuilder::new();
    /// let time = builder.metric("time", "sec");
    /// let send = builder.call_path(["main", "MPI_Send"])?;
    /// builder.location(0, 0);
    /// let mut writer = Writer::create(path, builder.into_definitions())?;
    ///
    /// // Only the rows that are announced take room in the file.
    /// writer.metric(time, Rows::Only(&[send]))?.write(send, &[0.5])?;
    /// assert!(writer.metric(time, Rows::All).is_err());
    /// writer.finish()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the metric is undefined or derived, or was begun before; if `rows` lists an undefined call
    /// path; or if the file cannot be written.
    pub fn metric(&mut self, id: MetricId, rows: Rows<'_>) -> Result<MetricWriter<'_>> {
        let locations = self.check_next(id, rows)?;
        self.end_metric()?;
        self.shape = Some((self.definitions.cnodes().len(), locations));
        self.stored_as.insert(id, storage(&self.definitions, id));
        let archive = self.archive.as_mut().map_err(|error| error.clone())?;
        let workspace = &mut self.workspace;
        let begun = OpenMetric::begin(&self.definitions, id, rows, locations, workspace, archive);
        self.open = Some(begun.map_err(|error| self.give_up(error))?);
        Ok(MetricWriter { writer: self, id })
    }

    /// Ends the open metric and makes room for another, whose rows other processes write.
    ///
    /// Those rows are never compressed, and are zero bytes until they are written. The others
    /// must have closed the file before [`finish`](Self::finish). [`Rows::AsWritten`] is refused.
    ///
    /// # Errors
    ///
    /// As [`metric`](Self::metric).
    pub fn reserve_metric(&mut self, id: MetricId, rows: Rows<'_>) -> Result<ReservedRows> {
        if matches!(rows, Rows::AsWritten) {
            return Err(self.refuse("rows that others write must be announced".into()));
        }
        self.check_next(id, rows)?;
        self.end_metric()?;
        let compressor = self.workspace.compressor.take();
        let begun = self.metric(id, rows).map(drop);
        self.workspace.compressor = compressor;
        begun?;
        let archive = self.archive.as_mut().map_err(|error| error.clone())?;
        let open = self.open.as_mut().expect("the metric has begun");
        let reserved = open.reserve(&self.workspace, archive);
        let reserved = reserved.map_err(|error| self.give_up(error))?;
        self.end_metric().map(|()| reserved)
    }

    /// Moves the unfinished report into a file that `create` makes under the name that it is given.
    ///
    /// A parallel file system takes hints on striping only from the call that creates a file.
    #[doc(hidden)]
    pub fn recreate_file(
        &mut self,
        create: impl FnOnce(&Path) -> std::io::Result<()>,
    ) -> Result<()> {
        let archive = self.archive.as_mut().map_err(|error| error.clone())?;
        archive.recreate(create).map_err(|error| self.give_up(error))
    }

    /// The length of a metric's rows, if it may begin.
    fn check_next(&self, id: MetricId, rows: Rows<'_>) -> Result<usize> {
        let locations = self.expected_locations.unwrap_or(self.definitions.locations().len());
        self.check_metric(id, rows, locations).map_err(|error| error.in_file(&self.path))?;
        Ok(locations)
    }

    /// The metric that was begun last, unless it has ended.
    #[doc(hidden)]
    pub fn open_metric(&mut self) -> Option<MetricWriter<'_>> {
        let id = self.open.as_ref()?.id;
        Some(MetricWriter { writer: self, id })
    }

    /// Ends the open metric and adds a file of the caller's, such as `remapping.spec`.
    ///
    /// The name has at most 99 bytes and is not that of the anchor or of a metric's member.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("profile.cubex");
    /// let mut writer = cubew::Writer::create(path, cubew::Definitions::new())?;
    /// writer.add_member("notes.txt", b"Built with -O3")?;
    /// assert!(writer.add_member("anchor.xml", b"").is_err());
    /// writer.finish()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name breaks those rules, or if the file cannot be written.
    pub fn add_member(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if name == anchor::MEMBER_NAME || data::is_metric_member(name) {
            return Err(self.refuse(format!("the member name '{name}' is reserved")));
        }
        container::header(name, 0, 0).map_err(|error| error.in_file(&self.path))?;
        self.end_metric()?;
        let added = self.archive.as_mut().map_err(|error| error.clone())?.add_member(name, bytes);
        added.map_err(|error| self.give_up(error))
    }

    /// Where scratch files go, or nothing for a writer that has failed or ended.
    #[doc(hidden)]
    pub fn scratch_folder(&self) -> Option<&Path> {
        self.archive.as_ref().ok().map(Archive::folder)
    }

    /// Completes the report and gives it its name.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or if the definitions no longer fit the rows. No new file is left,
    /// and an earlier one of that name stays.
    pub fn finish(mut self) -> Result<()> {
        self.close()
    }

    /// Like [`finish`](Self::finish), but the definitions stay at hand. Further writes fail.
    #[doc(hidden)]
    pub fn close(&mut self) -> Result<()> {
        self.end_metric()?;
        let closed = self.refuse("the report is already closed".into());
        let archive = std::mem::replace(&mut self.archive, Err(closed));
        let archive = archive.inspect_err(|error| self.archive = Err(error.clone()))?;
        self.check_unchanged(self.definitions.locations().len())
            .and_then(|()| self.check_storage())
            .and_then(|()| archive.finish(&self.definitions, self.options))
            .map_err(|error| self.give_up(error))
    }

    /// The definitions. Unless the report was closed, it is given up.
    #[doc(hidden)]
    pub fn into_definitions(self) -> Definitions {
        self.definitions
    }

    fn check_metric(&self, id: MetricId, rows: Rows<'_>, locations: usize) -> Result<()> {
        if id.index() >= self.definitions.metrics().len() {
            return Err(invalid(format!("metric {id} is not defined")));
        }
        let metric = self.definitions.metric(id);
        let refuse = |cause: &str| Err(invalid(format!("metric '{}' {cause}", metric.name)));
        if metric.kind.is_derived() {
            return refuse("is derived and takes no rows");
        }
        if self.stored_as.contains_key(&id) {
            return refuse("was begun before; write all its rows in one go");
        }
        if let Rows::Only(cnodes) = rows
            && let Some(cnode) =
                cnodes.iter().find(|c| c.index() >= self.definitions.cnodes().len())
        {
            return refuse(&format!("lists call path {cnode}, which is not defined"));
        }
        metric.validate()?;
        let row_bytes = (locations as u64).saturating_mul(metric.value_type.size() as u64);
        limits::check(row_bytes, limits::ROW_BYTES, "bytes in a row")?;
        self.check_unchanged(locations)
    }

    fn check_unchanged(&self, locations: usize) -> Result<()> {
        match (self.shape, self.definitions.cnodes().len()) {
            (Some(shape), cnodes) if shape != (cnodes, locations) => Err(invalid(format!(
                "rows were written for {} call paths and {} locations, \
                 but {cnodes} and {locations} are defined",
                shape.0, shape.1
            ))),
            _ => Ok(()),
        }
    }

    fn check_storage(&self) -> Result<()> {
        let definitions = &self.definitions;
        let is_changed = |&(&id, stored): &(&MetricId, &Storage)| {
            id.index() >= definitions.metrics().len() || storage(definitions, id) != *stored
        };
        self.stored_as.iter().find(is_changed).map_or(Ok(()), |(id, _)| {
            Err(invalid(format!("metric {id} changed its type, kind or visibility after its rows")))
        })
    }

    fn end_metric(&mut self) -> Result<()> {
        let Some(open) = self.open.take() else { return Ok(()) };
        let archive = self.archive.as_mut().map_err(|error| error.clone())?;
        let ended = open.end(&mut self.workspace, archive);
        ended.map_err(|error| self.give_up(error))
    }

    fn refuse(&self, message: String) -> Error {
        invalid(message).in_file(&self.path)
    }

    /// Removes the unfinished file at once: on a full disk, others need the room.
    #[cold]
    fn give_up(&mut self, error: Error) -> Error {
        let error = error.context("cannot write the report").in_file(&self.path);
        (self.archive, self.open) = (Err(error.clone()), None);
        self.workspace = Workspace::default();
        error
    }
}

/// Takes the rows of one metric, in any order. A repeated row replaces the earlier one, and an
/// announced row that is never written is neutral.
#[derive(Debug)]
pub struct MetricWriter<'a> {
    writer: &'a mut Writer,
    id: MetricId,
}

impl MetricWriter<'_> {
    /// The metric.
    pub fn id(&self) -> MetricId {
        self.id
    }

    /// Whether the row of a call path was announced.
    #[inline]
    #[doc(hidden)]
    pub fn accepts(&self, cnode: CnodeId) -> bool {
        self.slot(cnode).is_some()
    }

    /// Whether the row of a call path has been written.
    #[doc(hidden)]
    pub fn is_written(&self, cnode: CnodeId) -> bool {
        self.slot(cnode).is_some_and(|(open, slot)| open.is_written(slot))
    }

    /// Writes one value per location, in the order of their ids.
    ///
    /// Slices of `f64` suit the three double types. Slices of `i64` or `u64` suit those and every
    /// integer type that holds their numbers. Other types come as [`Values`](crate::Values).
    ///
    /// ```
    /// use cubew::{Rows, Writer};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("profile.cubex");
    /// let mut builder = cubew::ReportBuilder::new();
    /// let time = builder.metric("time", "sec");
    /// let main = builder.call_path(["main"])?;
    /// builder.location(0, 0);
    /// builder.location(1, 0);
    /// let mut writer = Writer::create(path, builder.into_definitions())?;
    ///
    /// let mut rows = writer.metric(time, Rows::All)?;
    /// assert!(rows.write(main, &[4.0]).is_err()); // There are two locations.
    /// rows.write(main, &[4.0, 3.5])?;
    /// writer.finish()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the row has another length, a number does not fit the metric's type, or the call path was not
    /// announced; the writer then goes on. If the file cannot be written, the report is given up.
    #[inline]
    pub fn write<'v>(&mut self, cnode: CnodeId, row: impl Into<ValuesRef<'v>>) -> Result<()> {
        self.write_values(cnode, row.into())
    }

    fn write_values(&mut self, cnode: CnodeId, row: ValuesRef<'_>) -> Result<()> {
        let Some(open) = &self.writer.open else { return self.write_packed(cnode, &[]) };
        if row.len() != open.locations {
            let cause = format!("{} values for {} locations", row.len(), open.locations);
            return Err(self.at_row(cnode, invalid(cause)));
        }
        let mut scratch = std::mem::take(&mut self.writer.scratch);
        let packed = row.encode(open.value_type, &mut scratch);
        let packed = packed.map_err(|error| self.at_row(cnode, error));
        let written = packed.and_then(|packed| self.write_packed(cnode, packed));
        self.writer.scratch = scratch;
        written
    }

    /// Writes a row that is already packed as on disk, in this machine's byte order.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    #[inline]
    pub fn write_packed(&mut self, cnode: CnodeId, row: &[u8]) -> Result<()> {
        let Writer { archive, open, workspace, .. } = &mut *self.writer;
        let archive = archive.as_mut().map_err(|error| error.clone())?;
        let open = open.as_mut().expect("only a failure ends a metric that is lent out");
        let cause = match open.slot(cnode, workspace) {
            Some(slot) if row.len() as u64 == open.row_bytes() => {
                let stored = open.store(slot, row, workspace, archive);
                return stored.map_err(|error| self.writer.give_up(error));
            }
            Some(_) => format!("{} bytes for a row of {}", row.len(), open.row_bytes()),
            None if cnode.index() >= self.writer.definitions.cnodes().len() => {
                "it is not defined".into()
            }
            None => "its row was not announced".into(),
        };
        Err(self.at_row(cnode, invalid(cause)))
    }

    #[inline]
    fn slot(&self, cnode: CnodeId) -> Option<(&OpenMetric, usize)> {
        let open = self.writer.open.as_ref()?;
        Some((open, open.slot(cnode, &self.writer.workspace)?))
    }

    fn at_row(&self, cnode: CnodeId, error: Error) -> Error {
        let name = &self.writer.definitions.metric(self.id).name;
        error.context(format_args!("metric '{name}', call path {cnode}")).in_file(&self.writer.path)
    }
}
