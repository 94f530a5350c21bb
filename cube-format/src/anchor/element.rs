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
            pub(super) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    // Specs are typed by hand.
                    $(_ if name.eq_ignore_ascii_case($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }

            #[inline]
            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

elements! {
    Cube "cube" Attr "attr" Doc "doc" Mirrors "mirrors" Murl "murl"
    Metrics "metrics" Metric "metric" DispName "disp_name" UniqName "uniq_name" Dtype "dtype"
    Uom "uom" Val "val" Url "url" Descr "descr"
    CubePl "cubepl" CubePlInit "cubeplinit" CubePlAggr "cubeplaggr"
    Program "program" Region "region" Name "name" MangledName "mangled_name"
    Paradigm "paradigm" Role "role" Cnode "cnode" Parameter "parameter"
    System "system" SystemTreeNode "systemtreenode" Class "class"
    LocationGroup "locationgroup" Location "location" Rank "rank" Type "type"
    Machine "machine" Node "node" Process "process" Thread "thread"
    Topologies "topologies" Cart "cart" Dim "dim" Coord "coord"
    Severity "severity" Matrix "matrix" Row "row"
}

impl Element {
    /// Whether values would be lost, or go to others, if such an element were left out.
    pub(super) fn holds_values(self) -> bool {
        matches!(self, Self::Metric | Self::Cnode | Self::Location | Self::Thread | Self::Row)
    }
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// A self-closed element yields both tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Open(Element),
    Close(Element),
    EndOfText,
}
