//! The container, the anchor, and index and data.

use std::fs;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use cube_analysis::inspect::{Checks, sanity};
use cube_analysis::score::Score;
use cube_analysis::{SystemShape, compare, diff, mean};
use cube_format::{anchor, container};
use cuber::{Calls, OpenOptions, Places, Report, Result, Tasks};

use crate::bundle::{self, Bundle};
use crate::seeds;

pub(crate) fn open(bytes: Vec<u8>) -> Result<Report> {
    let options = OpenOptions::new().threads(NonZeroUsize::MIN).tasks(Tasks::Detached);
    options.open_bytes("input", bytes)
}

/// Asks for every metric along each tree.
pub(crate) fn read(report: &Report) -> Result<()> {
    let results = report.definitions().metrics().map(|metric| {
        report.call_tree_values(metric, Places::All)?;
        report.flat_profile(metric, Places::All)?;
        report.system_tree_values(metric, Calls::All).map(drop)
    });
    // One faulty metric must not hide the others.
    results.fold(Ok(()), Result::and)
}

fn analyse(report: Report) -> Result<()> {
    let report = Arc::new(report);
    sanity(&report, &Checks::default(), |_| ())?;
    read(&report)?;
    let _ = Score::new(report.clone(), 0).map(|score| score.estimate(None));
    compare(&report, &report, 0.0)?;
    let _ = diff(&report, &report, SystemShape::Keep).and_then(|it| read(&it));
    let _ = mean(&[report.clone(), report], SystemShape::Collapse).and_then(|it| read(&it));
    Ok(())
}

fn members_of(bytes: Vec<u8>) -> Bundle {
    let report = open(bytes).expect("a seed opens");
    let member = |name: &str| Some((name.to_owned(), report.member(name).ok()??));
    report.members().filter_map(member).collect()
}

fn archive(members: &Bundle) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (name, content) in members {
        bytes.extend(container::header(name, content.len() as u64, 0)?);
        bytes.extend(content);
        bytes.extend(container::padding(content.len() as u64));
    }
    bytes.extend(container::END);
    Ok(bytes)
}

pub(crate) fn container(input: &[u8]) -> Result<()> {
    read(&open(input.to_vec())?)
}

pub(crate) fn container_seeds() -> Vec<Vec<u8>> {
    let mut with_pax = container::header("huge", 1 << 34, 0).expect("the name is fine");
    let size = with_pax.windows(11).position(|window| window == b"17179869184");
    with_pax[size.expect("the record has the size")..][..11].fill(b'0');
    with_pax.extend(seeds::sample(false));
    vec![seeds::sample(false), seeds::sample(true), with_pax]
}

/// An anchor among the members of a report, or a CUBE3 file on its own.
pub(crate) fn anchor(input: &[u8]) -> Result<()> {
    static MEMBERS: LazyLock<Bundle> = LazyLock::new(|| members_of(seeds::ornate()));
    let parsed = anchor::read(input)?;
    let mut written = Vec::new();
    if anchor::write(&parsed.definitions, &mut written).is_ok() {
        anchor::read(&written[..]).expect("what was read and written can be read again");
    }
    if !parsed.rows.is_empty() {
        return analyse(open(input.to_vec())?);
    }
    let mut members = MEMBERS.clone();
    members.insert(anchor::MEMBER_NAME.to_owned(), input.to_vec());
    analyse(open(archive(&members)?)?)
}

pub(crate) fn anchor_seeds() -> Vec<Vec<u8>> {
    let cube3 = || -> Result<Vec<u8>> {
        let file = tempfile::NamedTempFile::new()?;
        cube_analysis::convert::save_as_cube3(
            &open(seeds::sample(false))?.into(),
            file.path(),
            false,
            |_| (),
        )?;
        Ok(fs::read(file.path())?)
    };
    let ornate = members_of(seeds::ornate()).remove(anchor::MEMBER_NAME);
    vec![ornate.expect("there is an anchor"), cube3().expect("the seed can be written")]
}

/// Index and data members, under an anchor with a metric of each type.
pub(crate) fn data(input: &[u8]) -> Result<()> {
    static ANCHOR: LazyLock<Vec<u8>> =
        LazyLock::new(|| members_of(seeds::typed(false))[anchor::MEMBER_NAME].clone());
    let mut members = bundle::split(input);
    members.insert(anchor::MEMBER_NAME.to_owned(), ANCHOR.clone());
    analyse(open(archive(&members)?)?)
}

/// One seed for each metric, plain and compressed.
pub(crate) fn data_seeds() -> Vec<Vec<u8>> {
    let mut inputs = Vec::new();
    for members in [false, true].map(|compress| members_of(seeds::typed(compress))) {
        for number in members.keys().filter_map(|name| name.strip_suffix(".data")) {
            let mut own = members.clone();
            own.retain(|name, _| name.split('.').next() == Some(number));
            inputs.push(bundle::join(&own));
        }
    }
    inputs
}
