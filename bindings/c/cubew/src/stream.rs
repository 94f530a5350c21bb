//! A system tree that callbacks deliver while the report is closed.

use std::cell::{Cell, RefCell, UnsafeCell};

use cube_c_support::Text;
use cubew::{
    Definitions, Entity, Group, GroupId, GroupKind, Location, LocationKind, Node, NodeId, Result,
};

use crate::callbacks::{Callbacks, PlainGroup, PlainLocation, PlainNode, TreeWriter};
use crate::enums::{CEvent, Numbered};
use crate::invalid;
use crate::pairs::{OwnedPair, PairList};
use crate::report::{Cube, with};

const INIT: CEvent = 0;
const NODE: CEvent = 1;
const GROUP: CEvent = 2;
const LOCATION: CEvent = 3;
const UP: CEvent = 4;
const END: CEvent = 5;

/// The attributes of a record. C sees the list, which comes first.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Attributes {
    list: PairList,
    #[expect(clippy::vec_box, reason = "the list points to the pairs")]
    pairs: RefCell<Vec<Box<OwnedPair>>>,
}

impl Attributes {
    /// # Safety
    ///
    /// `list` is NULL or the `attr` of a record that [`Callbacks::run`] has lent out.
    pub(crate) unsafe fn of<'a>(list: *mut PairList) -> Option<&'a Self> {
        // SAFETY: such a list is the first field of an `Attributes`.
        unsafe { list.cast::<Self>().as_ref() }
    }

    pub(crate) fn add(&self, pair: OwnedPair) {
        let mut pairs = self.pairs.borrow_mut();
        self.list.push(std::ptr::from_ref(&**pairs.push_mut(Box::new(pair))).cast());
    }

    pub(crate) fn clear(&self) {
        self.list.take();
        self.pairs.take();
    }
}

/// The records of one event. Only the one of the event's kind is read.
pub(crate) struct Records<'a> {
    pub(crate) node: Option<&'a PlainNode>,
    pub(crate) group: Option<&'a PlainGroup>,
    pub(crate) location: Option<&'a PlainLocation>,
}

/// A run of the callbacks. C sees the writer, which comes first.
#[repr(C)]
pub(crate) struct Stream {
    writer: TreeWriter,
    cube: &'static Cube,
    attributes: [Attributes; 3],
    open_node: Cell<Option<NodeId>>,
    open_group: Cell<Option<GroupId>>,
}

impl Callbacks {
    pub(crate) fn run(self, cube: &'static Cube) {
        let Self { init, step, driver, finish, user } = self;
        // SAFETY: the records hold pointers and integers, for which zero is valid.
        let records: UnsafeCell<(PlainNode, PlainGroup, PlainLocation)> =
            unsafe { std::mem::zeroed() };
        let records = records.get();
        // SAFETY: `records` points to the local above.
        let (node, group, location) =
            unsafe { (&raw mut (*records).0, &raw mut (*records).1, &raw mut (*records).2) };
        let size = cube.streamed_size.as_ptr();
        let writer = TreeWriter {
            system_tree_information: size,
            init,
            finish,
            step,
            driver,
            stn_id: Cell::new(0),
            lg_id: Cell::new(0),
            loc_id: Cell::new(0),
            private_numbers: [0; 2],
            private_pointers: [std::ptr::null(); 2],
            stn_plain: node,
            lg_plain: group,
            loc_plain: location,
            user_ptr: user,
        };
        let (attributes, open_node, open_group) = Default::default();
        let stream = Stream { writer, cube, attributes, open_node, open_group };
        let lists =
            stream.attributes.each_ref().map(|own| std::ptr::from_ref(own).cast_mut().cast());
        // SAFETY: the records and the stream outlive the callbacks, which C vouches for.
        unsafe {
            [(*node).attr, (*group).attr, (*location).attr] = lists;
            init.inspect(|init| init(size, user));
            driver.inspect(|driver| driver((&raw const stream).cast_mut().cast(), user));
            while let Some(step) = step {
                let event = step(node, group, location, user);
                let node = node.as_ref();
                let group = group.as_ref();
                let location = location.as_ref();
                if !stream.take(event, &Records { node, group, location }) || event == END {
                    break;
                }
            }
            finish.inspect(|finish| finish(user));
        }
    }
}

impl Stream {
    /// Takes one event, and returns whether the report wants more.
    pub(crate) fn take(&self, event: CEvent, records: &Records<'_>) -> bool {
        with(Some(self.cube), |report, _| {
            report.output.write(|writer| {
                let applied = self.apply(writer.definitions_mut(), event, records);
                applied.map_err(|error| error.context("streamed system tree"))
            });
            Ok(report.output.is_open())
        })
    }

    fn apply(
        &self,
        definitions: &mut Definitions,
        event: CEvent,
        records: &Records<'_>,
    ) -> Result<()> {
        let no_record = || invalid("a record is NULL");
        let (entity, count): (Entity, _) = match event {
            NODE => {
                let plain = records.node.ok_or_else(no_record)?;
                let [name, class, description] =
                    [&plain.name, &plain.stn_class, &plain.desc].map(Text::read);
                let mut node = Node::new(&name, &class);
                node.description = &description;
                let id = definitions.add_node(node, self.open_node.get());
                self.open_node.set(Some(id));
                self.open_group.set(None);
                (id.into(), &self.writer.stn_id)
            }
            GROUP => {
                let plain = records.group.ok_or_else(no_record)?;
                let node = self.open_node.get().ok_or_else(|| invalid("a group is in no node"))?;
                let (name, kind) = (plain.name.read(), GroupKind::from_c(plain.r#type)?);
                let id = definitions.add_group(Group::new(&name, plain.rank.into(), kind), node);
                self.open_group.set(Some(id));
                (id.into(), &self.writer.lg_id)
            }
            LOCATION => {
                let plain = records.location.ok_or_else(no_record)?;
                let group =
                    self.open_group.get().ok_or_else(|| invalid("a location is in no group"))?;
                let (name, kind) = (plain.name.read(), LocationKind::from_c(plain.r#type)?);
                let location = Location::new(&name, plain.rank.into(), kind);
                (definitions.add_location(location, group).into(), &self.writer.loc_id)
            }
            UP if self.open_group.take().is_none() => {
                let parent = |node| definitions.node_tree().parent(node);
                self.open_node.set(self.open_node.get().and_then(parent));
                return Ok(());
            }
            INIT | UP | END => return Ok(()),
            _ => return Err(invalid(format!("{event} is not a cube_system_tree_writer_state"))),
        };
        count.set(count.get() + 1);
        for pair in self.attributes[(event - NODE) as usize].pairs.borrow().iter() {
            definitions.set_attribute(entity, &pair.key.read(), &pair.value.read());
        }
        Ok(())
    }
}
