use cube_format::model::*;
use cube_format::{ErrorKind, anchor};
use proptest::prelude::*;

const SMALL: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<cube version="4.4">
<metrics>
<metric id="7" type="POSTDERIVED"><uniq_name>m</uniq_name><dtype>FLOAT</dtype>
<cubepl rowwise=false>{ if (1 < 2) { ${a} = 1; }; return ${a}; }</cubepl>
<cubeplaggr cubeplaggrtype=plus>max(arg1, arg2)</cubeplaggr>
</metric>
</metrics>
<program>
<region id="5"><name>a & b &lt;<![CDATA[</c>]]></name><url/></region>
<cnode id="1" calleeId="5"><cnode id="0" calleeId="5"></cnode></cnode>
</program>
<system>
<systemtreenode Id="0"><name>host</name><class>node</class>
<locationgroup Id="0"><name>P</name><rank>0</rank><type>process</type>
<location Id="1"><name>first</name><rank>0</rank><type>gpu</type></location>
<location Id="0"><name>second</name><rank>1</rank><type>thread</type></location>
</locationgroup>
</systemtreenode>
</system>
</cube>
"#;

fn written(definitions: &Definitions) -> String {
    let mut xml = Vec::new();
    anchor::write(definitions, &mut xml).unwrap();
    String::from_utf8(xml).unwrap()
}

fn read(xml: impl AsRef<[u8]>) -> Definitions {
    anchor::read(xml.as_ref()).unwrap().definitions
}

#[test]
fn an_anchor_that_is_not_well_formed_is_read() {
    let definitions = read(SMALL);
    let metric = definitions.metric(MetricId::new(0));
    assert_eq!(metric.formulas.expression, "{ if (1 < 2) { ${a} = 1; }; return ${a}; }");
    assert_eq!((metric.formulas.plus.as_str(), metric.rowwise), ("max(arg1, arg2)", false));
    assert_eq!(
        (metric.type_name().as_ref(), definitions.metric_number(MetricId::new(0))),
        ("FLOAT", 7)
    );
    assert_eq!(definitions.cnode_name(CnodeId::new(0)), "a & b <</c>");
    assert_eq!(definitions.call_tree().parent(CnodeId::new(0)), Some(CnodeId::new(1)));
    let first = Location::new("first", 0, LocationKind::AcceleratorStream);
    assert_eq!(definitions.location(LocationId::new(1)), first);
    assert!(written(&definitions).contains("<cube version=\"4.7\">"));
}

#[test]
fn line_ends_a_bom_and_comments_change_nothing() {
    let saved = format!(
        "\u{feff}{}",
        SMALL.replace('\n', "\r\n").replace("<program>", "<!-- > --><program>")
    );
    assert_eq!(written(&read(saved)), written(&read(SMALL)));
}

#[test]
fn a_gzipped_anchor_may_have_several_members_and_padding() {
    let gzip = |text: &str| {
        let mut bytes = Vec::new();
        let mut encoder =
            flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast());
        std::io::copy(&mut encoder, &mut bytes).unwrap();
        bytes
    };
    let bytes = [gzip(&SMALL[..100]), gzip(&SMALL[100..]), vec![0]].concat();
    assert_eq!(written(&read(bytes)), written(&read(SMALL)));
}

#[test]
fn a_repeated_metric_name_is_warned_of() {
    let second = "<metric id=\"8\"><uniq_name>m</uniq_name><dtype>FLOAT</dtype></metric></metrics>";
    let warnings = anchor::read(SMALL.replace("</metrics>", second).as_bytes()).unwrap().warnings;
    assert_eq!(warnings, ["several metrics are named \"m\"; the name finds the first"]);
}

#[test]
fn bytes_that_are_not_utf8_are_replaced() {
    let latin1: Vec<u8> =
        SMALL.replace("host", "h~st").bytes().map(|b| if b == b'~' { 0xf6 } else { b }).collect();
    assert_eq!(read(latin1).node(NodeId::new(0)).name, "h\u{fffd}st");
}

#[test]
fn the_declared_encoding_or_the_byte_order_mark_is_followed() {
    let host = |bytes: Vec<u8>| read(bytes).node(NodeId::new(0)).name.to_owned();
    let text = SMALL.replace("host", "Größe");
    let latin1 = text.replace("UTF-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    assert_eq!(host(latin1), "Größe");
    let utf16 = format!("\u{feff}{}", text.replace("UTF-8", "UTF-16"));
    assert_eq!(host(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()), "Größe");
    assert_eq!(host(text.replace("UTF-8", "UTF-16").into_bytes()), "Größe");
}

#[test]
fn invalid_bytes_are_replaced_with_a_warning() {
    let latin1: Vec<u8> = SMALL.replace("host", "Größe").chars().map(|c| c as u8).collect();
    let anchor = anchor::read(&latin1[..]).unwrap();
    assert_eq!(anchor.definitions.node(NodeId::new(0)).name, "Gr\u{fffd}\u{fffd}e");
    assert_eq!(anchor.warnings, ["bytes that are not valid UTF-8 are read as '\u{fffd}'"]);
}

#[test]
fn a_comment_is_no_part_of_a_text() {
    let commented = SMALL
        .replace(">FLOAT<", ">FLO<!-- a </dtype> -->AT<")
        .replace(">m<", ">\n  m\n<")
        .replace("<rank>1<", "<rank><!-- second -->1<");
    assert_eq!(written(&read(commented)), written(&read(SMALL)));
}

#[test]
fn an_unknown_element_is_skipped_with_a_warning() {
    let later = SMALL
        .replace("<url/>", "<link/><url/><link to=\"x\">a &amp; <name>b</name><link></link></link>")
        .replace("<system>", "<flavours>\n<flavour/></flavours><system>");
    let anchor = anchor::read(later.as_bytes()).unwrap();
    assert_eq!(written(&anchor.definitions), written(&read(SMALL)));
    let skipped = |line, name| format!("line {line}: the unknown element <{name}> is skipped");
    assert_eq!(anchor.warnings, [skipped(10, "link"), skipped(13, "flavours")]);
}

/// A comment after each tag keeps every short cut from fitting.
#[test]
fn the_short_cuts_read_what_the_scanner_reads() {
    let mut own = Definitions::new();
    let node = own.add_node(Node::new("host", "node"), None);
    for rank in 0..400 {
        let name = format!("f<{rank}>(é&)");
        let mut region = Region::new(&name).with_source("a&b.c", rank as i32 - 1, -1);
        region.mangled_name = if rank % 3 == 0 { "_Z1f" } else { &name };
        let region = own.add_region(region);
        own.add_cnode(Cnode::new(region), (rank > 0).then(|| CnodeId::new(rank as u32 / 2)));
        let group = own.add_group(Group::process(&name, rank), node);
        if rank % 7 == 0 {
            own.set_attribute(group, "key", "value");
        }
        for thread in 0..rank % 5 {
            let name = if rank % 11 == 0 { "<odd>" } else { "thread" };
            own.add_location(Location::thread(name, thread + rank / 100), group);
        }
    }
    let plain = written(&own);
    assert_eq!(written(&read(&plain)), plain);
    assert_eq!(written(&read(plain.replace(">\n", "><!---->\n"))), plain);
}

#[test]
fn a_faulty_anchor_names_the_line_and_the_cause() {
    for (right, wrong, message) in [
        (
            "calleeId=\"5\"><cnode",
            "calleeId=\"6\"><cnode",
            "line 11: call path 1 calls region 6, which is not defined",
        ),
        ("<cnode id=\"0\"", "<cnode id=\"1\"", "line 20: two call paths have the id 1"),
        (
            "<location Id=\"1\"",
            "<location Id=\"2\"",
            "line 20: one of the 2 locations has the id 2",
        ),
        ("<rank>1<", "<rank>x<", "line 17: 'x' is not a valid number for a rank"),
        ("<url/>", "</link>", "line 10: </link> closes no open element"),
        (
            "<cnode id=\"0\"",
            "<a><cnode id=\"0\"",
            "line 11: the unknown element <a> holds a <cnode>",
        ),
        ("</system>", "<a></system>", "line 22: the unknown element <a> is not closed"),
        ("</uniq_name>", "", "line 4: <uniq_name> is not closed"),
        ("</cube>", "", "line 22: the text is cut off inside <cube>"),
        (
            "FLOAT",
            "NDOUBLES(9999999)",
            "line 7: metric 'm': more than the limit of 65536 fields in a value",
        ),
    ] {
        assert_eq!(
            anchor::read(SMALL.replace(right, wrong).as_bytes()).unwrap_err().to_string(),
            message
        );
    }
}

#[test]
fn an_anchor_that_is_cut_anywhere_is_refused() {
    for length in 0..SMALL.trim_end().len() {
        let kind = anchor::read(&SMALL.as_bytes()[..length]).unwrap_err().kind();
        assert!(matches!(kind, ErrorKind::Syntax | ErrorKind::NotAReport), "{length}");
    }
}

#[test]
fn depth_and_length_need_no_stack_and_no_window() {
    let mut definitions = Definitions::new();
    let name = "x<&".repeat(200_000);
    let region = definitions.add_region(Region::new(&name));
    let deepest = (0..100_000)
        .fold(None, |parent, _| Some(definitions.add_cnode(Cnode::new(region), parent)));
    let again = read(written(&definitions));
    assert_eq!(again.call_tree().ancestors(deepest.unwrap()).count(), 99_999);
    assert_eq!(again.region(region).name, name);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn definitions_survive_a_round_trip(
        [a, b, c] in proptest::array::uniform3("[ -~\n\té☃]{1,12}"),
        number in any::<f64>(),
        hosts in proptest::collection::vec(0..2usize, 1..6),
    ) {
        let mut own = Definitions::new();
        own.add_mirror(&a);
        own.titles_mut().calls.clone_from(&b);
        let mut metric = Metric::derived(&a.replace('\n', "_"), MetricKind::PrederivedInclusive, &b).with_unit(&c);
        (metric.ghost, metric.cacheable, metric.convertible, metric.rowwise) = (true, false, false, false);
        (metric.val, metric.formulas.init, metric.formulas.minus) = (a.clone(), b.clone(), c.clone());
        let metric = own.add_metric(metric, None);
        let region = own.add_region(Region::new(&a).with_source(&b, 1, 2).with_role(&c, &a));
        let cnode = own.add_cnode(Cnode::new(region).with_call_site(&c, 3), None);
        own.add_parameter(cnode, &a, Parameter::Number(number));
        own.add_parameter(cnode, &b, Parameter::Text(&c));
        let nodes = [(); 2].map(|()| own.add_node(Node::new(&a, &b), None));
        let mut topology = Topology::new(&a, vec![Dimension::new(&b, 9).with_periodic(true)]);
        for (rank, &host) in hosts.iter().enumerate() {
            let group = own.add_group(Group::new(&b, rank as i64, GroupKind::Metrics), nodes[host]);
            own.add_location(Location::thread(&a, 0), group);
            let location = own.add_location(Location::thread(&c, 1), group);
            topology.place(location, &[rank as u64]).unwrap();
            topology.place(Resource::Group(group), &[rank as u64]).unwrap();
        }
        let topology = own.add_topology(topology);
        let entities: [Entity; 6] =
            [metric.into(), region.into(), cnode.into(), nodes[1].into(), GroupId::new(0).into(), LocationId::new(1).into()];
        entities.iter().for_each(|&entity| own.set_attribute(entity, &a, &b));

        let again = read(written(&own));
        prop_assert_eq!((again.metric(metric), again.region(region)), (own.metric(metric), own.region(region)));
        prop_assert_eq!((again.cnode(cnode), again.topology(topology)), (own.cnode(cnode), own.topology(topology)));
        prop_assert_eq!((again.mirrors(), again.titles()), (own.mirrors(), own.titles()));
        prop_assert!(again.parameters(cnode).eq(own.parameters(cnode)));
        prop_assert!(entities.iter().all(|&entity| again.attributes(entity).eq([(a.as_str(), b.as_str())])));
        for id in own.locations() {
            prop_assert_eq!((again.location(id), again.group(again.group_of(id))), (own.location(id), own.group(own.group_of(id))));
        }
        prop_assert_eq!(written(&again), written(&own));
    }
}
