/// How a report is written. The default is plain but for [nearly empty](Self::plain) metrics,
/// and waits for the disk only to replace a file.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (path, definitions) = (folder.path().join("small.cubex"), cubew::Definitions::new());
/// let writer = cubew::Options::new().compress(true).create(path, definitions)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub(crate) compress: bool,
    pub(crate) plain: bool,
    pub(crate) sync: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compresses each row and the anchor with zlib.
    #[must_use]
    pub fn compress(self, compress: bool) -> Self {
        Self { compress, ..self }
    }

    /// Without [`compress`](Self::compress), keeps every metric plain, for a reader that lacks zlib.
    ///
    /// Otherwise a metric of 32 MiB or more is compressed if nine in ten of its rows are nearly empty.
    #[must_use]
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Waits for the disk even if no file is replaced, so that a first report outlasts a power failure.
    #[must_use]
    pub fn sync(self, sync: bool) -> Self {
        Self { sync, ..self }
    }
}
