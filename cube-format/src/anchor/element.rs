//! The vocabulary of an anchor.

macro_rules! elements {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Element {
            $($variant),*
        }

        impl Element {
            pub(super) const COUNT: usize = [$(Self::$variant),*].len();

            #[inline]
            pub(super) fn from_name(name: &[u8]) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            #[inline]
            pub(super) fn name(self) -> &'static [u8] {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

elements! {
    Cube b"cube" Attr b"attr" Doc b"doc" Mirrors b"mirrors" Murl b"murl"
    Metrics b"metrics" Metric b"metric" DispName b"disp_name" UniqName b"uniq_name" Dtype b"dtype"
    Uom b"uom" Val b"val" Url b"url" Descr b"descr"
    CubePl b"cubepl" CubePlInit b"cubeplinit" CubePlAggr b"cubeplaggr"
    Program b"program" Region b"region" Name b"name" MangledName b"mangled_name"
    Paradigm b"paradigm" Role b"role" Cnode b"cnode" Parameter b"parameter"
    System b"system" SystemTreeNode b"systemtreenode" Class b"class"
    LocationGroup b"locationgroup" Location b"location" Rank b"rank" Type b"type"
    Machine b"machine" Node b"node" Process b"process" Thread b"thread"
    Topologies b"topologies" Cart b"cart" Dim b"dim" Coord b"coord"
    Severity b"severity" Matrix b"matrix" Row b"row"
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name().escape_ascii().fmt(f)
    }
}

/// A self-closed element yields both tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Open(Element),
    Close(Element),
    EndOfText,
}
