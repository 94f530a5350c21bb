use std::fs;
use std::io::Write;
use std::sync::{Arc, Mutex};

use cuber::{ByteSource, Calls, CnodeId, Flavour, MetricId, Report};

use crate::{sample_bytes, total_time};

const CUBE3: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<cube version="3.0">
<metrics><metric id="0"><uniq_name>time</uniq_name><dtype>FLOAT</dtype></metric></metrics>
<program><region id="0"><name>main</name></region><cnode id="0" calleeId="0"><cnode id="1" calleeId="0"/></cnode></program>
<system><machine Id="0"><name>M</name><node Id="0"><name>N</name>
<process Id="0"><name></name><rank>3</rank><thread Id="0"></thread><thread Id="1"><rank>1</rank></thread></process>
</node></machine></system>
<severity><matrix metricId="0"><row cnodeId="1">1.5 2e1</row><row cnodeId="0">100</row></matrix></severity>
</cube>"#;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_content_decides_the_format() {
    let total =
        |bytes: Vec<u8>| total_time(&Report::from_bytes("any name", bytes).unwrap()).unwrap();
    assert_eq!(total(gzip(&sample_bytes(true))), 3441.0);
    assert_eq!([total(CUBE3.into()), total(gzip(CUBE3.as_bytes()))], [121.5; 2]);
    let report = Report::from_bytes("old.cube", CUBE3).unwrap();
    assert_eq!(report.definitions().group(cuber::GroupId::new(0)).name, "Process 3");
}

#[test]
fn a_bare_anchor_is_not_a_report_of_zeros() {
    let anchor = Report::from_bytes("a", sample_bytes(false))
        .unwrap()
        .member("anchor.xml")
        .unwrap()
        .unwrap();
    assert!(
        Report::from_bytes("anchor.xml", anchor)
            .unwrap_err()
            .to_string()
            .contains("without its data")
    );
}

#[test]
fn a_folder_stands_for_its_profile_or_its_only_report() {
    let folder = tempfile::tempdir().unwrap();
    let open_with = |name: &str| {
        fs::write(folder.path().join(name), sample_bytes(false)).unwrap();
        Report::open(folder.path())
            .map(|report| report.path().to_owned())
            .map_err(|error| error.to_string())
    };
    assert!(open_with("._hidden.cubex").unwrap_err().ends_with("it holds no .cubex file"));
    assert_eq!(open_with("summary.cubex"), Ok(folder.path().join("summary.cubex")));
    assert!(
        open_with("trace.cubex")
            .unwrap_err()
            .ends_with("add one to the path: summary.cubex, trace.cubex")
    );
    assert_eq!(open_with("profile.cubex"), Ok(folder.path().join("profile.cubex")));
}

#[test]
#[cfg(feature = "zip")]
fn a_path_may_lead_into_a_zip_file() {
    use zip::CompressionMethod::{Deflated, Stored};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for (name, method) in
        [("a/profile.cubex", Stored), ("b/profile.cubex", Deflated), ("b/scorep.cfg", Stored)]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method))
            .unwrap();
        zip.write_all(&sample_bytes(false)).unwrap();
    }
    zip.finish().unwrap();
    for inside in ["a/profile.cubex", "a", "b"] {
        assert_eq!(total_time(&Report::open(path.join(inside)).unwrap()).unwrap(), 3441.0);
    }
    assert!(
        Report::open(&path).unwrap_err().to_string().ends_with("a/profile.cubex, b/profile.cubex")
    );
    assert!(
        Report::open(path.join("c"))
            .unwrap_err()
            .to_string()
            .ends_with("runs.zip: it holds no 'c'")
    );

    let mut bytes = fs::read(&path).unwrap();
    let first_value = bytes.windows(10).position(|window| window == b"CUBEX.DATA").unwrap() + 10;
    bytes[first_value + 6] ^= 1;
    fs::write(&path, bytes).unwrap();
    let error = Report::open(path.join("a")).unwrap_err().to_string();
    assert!(error.contains("runs.zip/a/profile.cubex: ") && error.contains("checksum"), "{error}");
}

struct Watched(Vec<u8>, Arc<Mutex<Vec<(u64, usize)>>>);

impl ByteSource for Watched {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.lock().unwrap().push((offset, buffer.len()));
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn one_row_costs_one_read_of_that_row() {
    let reads = Arc::default();
    let report = Report::from_bytes("a", Watched(sample_bytes(false), Arc::clone(&reads))).unwrap();
    let rows = 512 + 10 + 1..512 + 10 + 5 * 24;
    let touches_rows =
        |&(offset, length): &(u64, usize)| offset < rows.end && offset + length as u64 > rows.start;
    assert!(!reads.lock().unwrap().iter().any(touches_rows));
    report.check_layout().unwrap();
    reads.lock().unwrap().clear();
    report.row(MetricId::new(0), Calls::Path(CnodeId::new(1), Flavour::Inclusive)).unwrap();
    assert_eq!(*reads.lock().unwrap(), [(512 + 10 + 24, 24)]);
}
