//! Where a remapping spec comes from.

use std::path::{Path, PathBuf};

use cube_format::anchor::{self, Anchor};
use cuber::{Definitions, Entity, Error, Formulas, Report, Result};

const MEMBER_NAME: &str = "remapping.spec";

fn is_our_measurement(report: &Report) -> bool {
    let creator = report.definitions().attribute(Entity::Report, "Creator").unwrap_or_default();
    ["cube-rs, from a trace", "cube-timers ", crate::sample::CREATOR]
        .iter()
        .any(|ours| creator.starts_with(ours))
}

/// A metric tree for [`remap`](super::remap). The default is empty, so a report keeps its own.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    name: PathBuf,
    content: Anchor,
}

impl Spec {
    /// Reads a spec from a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = std::fs::File::open(path).map_err(|error| Error::from(error).in_file(path))?;
        Self::read(path, file)
    }

    /// The spec that Score-P or Scalasca has put into a report, if there is one.
    pub fn embedded(report: &Report) -> Result<Option<Self>> {
        let read = |bytes: Vec<u8>| Self::read(report.path().join(MEMBER_NAME), &bytes[..]);
        report.member(MEMBER_NAME)?.map(read).transpose()
    }

    /// The spec that a report carries or, for a trace's profile, a report of timers or a sample, ours.
    pub fn of(report: &Report) -> Result<Option<Self>> {
        match Self::embedded(report)? {
            None if is_our_measurement(report) => Self::built_in(report).map(Some),
            embedded => Ok(embedded),
        }
    }

    /// Our own spec, with a place for each wait state that the report has.
    pub(crate) fn built_in(report: &Report) -> Result<Self> {
        let mut spec = Self::read("the built-in spec", &include_bytes!("built_in.spec")[..])?;
        super::wait_states::add(&mut spec.content.definitions, report.definitions());
        Ok(spec)
    }

    /// Whether [`of`](Self::of) finds one.
    pub fn exists_for(report: &Report) -> bool {
        report.members().any(|name| name == MEMBER_NAME) || is_our_measurement(report)
    }

    /// Reads a spec from a stream. Errors call it `name`.
    pub fn read(name: impl AsRef<Path>, text: impl std::io::Read) -> Result<Self> {
        let content = anchor::read_spec(text).map_err(|error| error.in_file(&name))?;
        Ok(Self { name: name.as_ref().to_owned(), content })
    }

    /// What errors call the spec.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// What was odd about the text but could be read. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.content.warnings
    }

    /// Puts blank lines before the expressions, so that errors count lines as the spec's file does.
    pub(super) fn move_expressions_to_their_lines(&self, definitions: &mut Definitions) {
        for (id, expression, line) in &self.content.expression_lines {
            let Formulas { expression: main, init, plus, minus, aggregate, .. } =
                &mut definitions.metric_mut(*id).formulas;
            let mut texts = [main, init, plus, minus, aggregate].into_iter();
            if let Some(text) = texts.find(|text| *text == expression) {
                text.insert_str(0, &"\n".repeat(line - 1));
            }
        }
    }

    pub(super) fn definitions(&self) -> &Definitions {
        &self.content.definitions
    }
}
