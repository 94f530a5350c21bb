use std::process::Command;

use cube_format::{ByteOrder, data};
use cubew::MetricKind::{Exclusive, Inclusive, Simple};
use cubew::{CnodeId, Options, Rows, Writer};

use crate::{FIRST, definitions, member};

/// `0(2(5(7), 8), 4(6))` and `1(3)`.
const FOREST: [Option<u32>; 9] =
    [None, None, Some(0), Some(1), Some(0), Some(2), Some(4), Some(5), Some(2)];

fn plain(numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    b"CUBEX.DATA".iter().copied().chain(numbers.into_iter().flat_map(f64::to_ne_bytes)).collect()
}

#[test]
fn rows_and_index_follow_the_kind_of_the_metric() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    let stored = [7, 1, 8, 3].map(CnodeId::new);
    for rows in [Rows::Only(&stored), Rows::AsWritten] {
        let mut writer =
            Writer::create(&path, definitions(&[Exclusive, Inclusive, Simple], FOREST, 1)).unwrap();
        for metric in writer.definitions().metrics() {
            let mut rows = writer.metric(metric, rows).unwrap();
            rows.write(stored[0], &[-1.0]).unwrap();
            stored.iter().for_each(|&cnode| rows.write(cnode, &[f64::from(cnode.get())]).unwrap());
        }
        writer.finish().unwrap();
        let expected = [
            ([3, 4, 7, 8], [7, 8, 1, 3]),
            ([4, 5, 7, 8], [8, 7, 1, 3]),
            ([1, 3, 7, 8], [1, 3, 7, 8]),
        ];
        for (metric, (positions, cnodes)) in expected.into_iter().enumerate() {
            let head = [&b"CUBEX.INDEX"[..], &1u32.to_ne_bytes(), &[0, 0, 1], &4u32.to_ne_bytes()]
                .concat();
            let index = [&head, positions.map(u32::to_ne_bytes).as_flattened()].concat();
            assert_eq!(member(&path, &format!("{metric}.index")), index);
            assert_eq!(member(&path, &format!("{metric}.data")), plain(cnodes.map(f64::from)));
        }
    }
}

#[test]
fn compressed_rows_lie_in_the_order_of_their_table() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    let mut writer =
        Options::new().compress(true).create(&path, definitions(&[Simple], FOREST, 2)).unwrap();
    let mut rows = writer.metric(FIRST, Rows::All).unwrap();
    (1..9).rev().for_each(|id| rows.write(CnodeId::new(id), &[f64::from(id), 0.0]).unwrap());
    writer.finish().unwrap();
    let bytes = member(&path, "0.data");
    let (table, streams) = bytes[19..].split_at(9 * 24);
    let mut end = 0;
    for ((plain_offset, stream), id) in data::decode_table(table, ByteOrder::NATIVE).zip(0..) {
        assert_eq!((plain_offset, stream.offset), (16 * id, end));
        end += stream.size;
        let mut row = [0; 16];
        data::RowInflater::default()
            .inflate(&streams[stream.offset as usize..end as usize], &mut row)
            .unwrap();
        assert_eq!(row, plain([id as f64, 0.0])[10..]);
    }
    assert!(streams[end as usize..].iter().all(|&padding| padding == 0));
}

/// Sizes on both sides of the write buffer, of a direct write, and of the spool's memory.
#[test]
fn any_order_of_rows_gives_the_same_member() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    for (cnodes, threads, rows) in [
        (9973, 31, Rows::All),
        (13, 20_000, Rows::All),
        (251, 20_000, Rows::AsWritten),
        (9973, 431, Rows::AsWritten),
    ] {
        for stride in [1, 5, cnodes - 1, cnodes / 2] {
            let definitions = definitions(&[Simple], vec![None; cnodes as usize], threads);
            let mut writer = Writer::create(&path, definitions).unwrap();
            let mut rows = writer.metric(FIRST, rows).unwrap();
            for id in (0..cnodes).map(|step| step * stride % cnodes) {
                rows.write(CnodeId::new(id), &vec![f64::from(id + 1); threads as usize]).unwrap();
            }
            writer.finish().unwrap();
            let expected = plain((1..=cnodes).flat_map(|id| vec![f64::from(id); threads as usize]));
            assert!(member(&path, "0.data") == expected, "{cnodes} rows by {stride}");
        }
    }
}

#[test]
fn members_that_fill_their_last_block_suit_gnu_tar_and_cubelib() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    let write = |padding: usize| {
        let mut writer = Writer::create(&path, definitions(&[Exclusive], [None], 1)).unwrap();
        writer.definitions_mut().add_mirror(&"m".repeat(padding));
        writer.add_member("full block", &[1; 512]).unwrap();
        writer.add_member("empty", &[]).unwrap();
        writer.metric(FIRST, Rows::All).unwrap().write(CnodeId::new(0), &[42.0]).unwrap();
        writer.finish().unwrap();
        member(&path, "anchor.xml").len()
    };
    assert_eq!(write(512 - write(0) % 512) % 512, 1);
    let listing = Command::new("tar").arg("tf").arg(&path).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&listing.stdout),
        "full block\nempty\n0.data\n0.index\nanchor.xml\n"
    );
    assert!(listing.status.success() && listing.stderr.is_empty());
    if let Some(dump) = cube_testkit::original("cubelib/bin/cube_dump") {
        let dump =
            Command::new(dump).args(["-m", "all", "-s", "csv2"]).arg(&path).output().unwrap();
        assert!(dump.stdout.ends_with(b"0,0,42\n"), "{dump:?}");
    }
}
