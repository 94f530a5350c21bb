//! What the stream of a location says.

use std::fmt;

use super::{Channel, Reading, Series};
use crate::{Amount, Change, MeasureId, StackId, Time};

/// Takes the events of one process.
///
/// Those of a thread come in the order of time, on the trace's clock. Threads take turns, so that
/// what they share, which is messages, teams and tasks, comes in the order of time as well.
pub trait Consumer<'a>: Send {
    /// Whether it has a use for details, which take time to read.
    fn wants_details(&self) -> bool;

    /// Takes an event. A step has the details of the state that it enters or leaves.
    fn take(&mut self, at: Moment, event: Event, details: &[Detail<'a>]);
}

/// Where and when an event happens.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The position of the location among those of its process.
    pub thread: usize,
    /// When it happens.
    pub time: Time,
    /// The regions that are open after it, among the [`Paths`](super::Paths) of the process.
    pub stack: StackId,
}

/// What tells a receive that is posted from the others of its process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Posting {
    /// The request of a call that does not block.
    Request(u64),
    /// The message that a matching probe has taken.
    Message(u64),
}

/// An event, with its ids translated to those of the whole trace.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The open regions change. Those that are open after the last step last as long as the trace.
    Step(Change),
    /// A message leaves.
    Send {
        /// Where it goes.
        channel: Channel,
        /// Its size, or 0 if that is unknown.
        bytes: u64,
        /// What later completes or cancels a send that does not block.
        request: Option<u64>,
    },
    /// The send of this request is complete.
    SendComplete(u64),
    /// A receive takes its place in the order in which MPI matches.
    PostReceive(Posting),
    /// A message has arrived.
    Receive {
        /// Where it came from.
        channel: Channel,
        /// Its size, or 0 if that is unknown.
        bytes: u64,
        /// How the receive was posted, unless that happens only now.
        posting: Option<Posting>,
    },
    /// A send or a receive will not happen.
    Cancel(Posting),
    /// A collective operation begins, with a request if it does not block.
    CollectiveBegin(Option<u64>),
    /// A collective operation ends.
    CollectiveEnd(Collective),
    /// The thread joins the team of this communicator.
    TeamBegin(u32),
    /// The thread leaves the team of this communicator.
    TeamEnd(u32),
    /// Something that is shown as an instant of this name.
    Instant(&'static str),
    /// A metric is read.
    Metric(Series, Reading),
    /// Bytes were moved, or a counter grew, while a region was open.
    Amount(MeasureId, Amount),
}

/// The part of one location in a collective operation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Collective {
    /// OTF2's number for the operation.
    pub operation: u8,
    /// The id of the communicator.
    pub communicator: u32,
    /// The rank of the root in the communicator, if it has one.
    pub root: Option<u32>,
    /// The bytes sent, if known.
    pub sent: Option<u64>,
    /// The bytes received, if known.
    pub received: Option<u64>,
    /// That of an operation that does not block.
    pub request: Option<u64>,
}

impl Collective {
    /// The name of its operation, such as `allreduce`.
    pub(crate) fn name(&self) -> &'static str {
        super::codes::collective_name(self.operation)
    }
}

/// An attribute, a parameter or another field of an event.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Detail<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its value.
    pub value: DetailValue<'a>,
}

/// The value of a [`Detail`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum DetailValue<'a> {
    Text(&'a str),
    Unsigned(u64),
    Signed(i64),
    Float(f32),
    Double(f64),
}

impl fmt::Display for DetailValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Unsigned(number) => number.fmt(f),
            Self::Signed(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Double(number) => number.fmt(f),
        }
    }
}
