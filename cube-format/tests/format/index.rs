use cube_format::index::{self, RowOrder, RowSet};
use cube_format::{ByteOrder, Cnode, CnodeId, Definitions, Region};

/// `0(2(5(7), 8), 4(6))` and `1(3)`: ids, pre-order and wide order all differ.
fn forest() -> Definitions {
    let mut definitions = Definitions::new();
    let region = definitions.add_region(Region::new("f"));
    for parent in [None, None, Some(0), Some(1), Some(0), Some(2), Some(4), Some(5), Some(2)] {
        definitions.add_cnode(Cnode::new(region), parent.map(CnodeId::new));
    }
    definitions
}

#[test]
fn each_kind_has_its_row_order() {
    let order = |order: RowOrder| {
        order.cnodes(forest().call_tree()).iter().map(|id| id.get()).collect::<Vec<_>>()
    };
    assert_eq!(order(RowOrder::Deep), [0, 2, 5, 7, 8, 4, 6, 1, 3]);
    assert_eq!(order(RowOrder::Wide), [0, 2, 4, 5, 8, 7, 6, 1, 3]);
    assert_eq!(order(RowOrder::ById), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn slots_count_the_rows_before() {
    let rows = RowSet::new(200, [130, 3, 64, 3, 199]);
    assert_eq!(rows.positions().collect::<Vec<_>>(), [3, 64, 130, 199]);
    assert_eq!(
        [3, 4, 64, 130, 199, 9999].map(|at| rows.slot(at)),
        [Some(0), None, Some(1), Some(2), Some(3), None]
    );
}

#[test]
fn every_form_of_index_is_read() {
    let decode = |body: &[u8]| {
        let (order, rows) = index::decode(&[b"CUBEX.INDEX", body].concat(), 3).unwrap();
        (order, rows.positions().collect::<Vec<_>>())
    };
    assert_eq!(decode(b"\0\0\0\x01\0\0\x01\0\0\0\x01\0\0\0\x02"), (ByteOrder::Big, vec![2]));
    assert_eq!(decode(b"\x01\0\0\0\0\0\x03"), (ByteOrder::Little, vec![0, 1, 2]));
    assert_eq!(decode(b"\x01\0\0\0\0\0\x01"), (ByteOrder::Little, vec![]));
}

#[test]
fn a_damaged_index_says_what_is_wrong() {
    for (body, message) in [
        (&b"\x01\0"[..], "it does not start with CUBEX.INDEX"),
        (b"\x02\0\0\0\0\0\x01", "its byte-order mark is invalid"),
        (b"\x01\0\0\0\0\0\x02", "its format 2 is unknown"),
        (b"\x01\0\0\0\0\0\x01\xff\xff\xff\xff\0\0\0\0", "its list of rows is cut off"),
        (
            b"\x01\0\0\0\0\0\x01\x02\0\0\0\x01\0\0\0\x01\0\0\0",
            "its rows are not in ascending order",
        ),
        (b"\x01\0\0\0\0\0\x01\x01\0\0\0\x03\0\0\0", "it lists row 3 of 3 call paths"),
    ] {
        assert_eq!(
            index::decode(&[b"CUBEX.INDEX", body].concat(), 3).unwrap_err().to_string(),
            message
        );
    }
}
