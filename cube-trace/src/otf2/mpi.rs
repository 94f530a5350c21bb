//! The events of messages and of collective operations.

use hashbrown::HashMap;

use super::communicators::Ends;
use super::events::Turn;
use super::fields::{Fields, UNDEFINED};
use super::local::Table;
use super::transfers::Transfer;
use super::{Channel, Collective, Consumer, Event, Posting, codes};
use crate::{Flaw, Result};

/// Higher numbers are no ranks. They stand for `MPI_PROC_NULL`, or for a root on one's own side of
/// an intercommunicator.
const RANKS_END: u32 = UNDEFINED - 2;

/// Where a message goes or comes from, as its event says.
#[derive(Clone, Copy)]
struct Envelope {
    rank: u32,
    communicator: u32,
    tag: u32,
}

/// The messages that matching probes have taken, and that have not arrived yet.
#[derive(Default)]
pub(super) struct Probes {
    envelopes: HashMap<u64, Envelope>,
    /// The message of each request for one.
    requests: HashMap<u64, u64>,
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    pub(super) fn message(&mut self, code: u8, fields: &mut Fields<'_>) -> Result<()> {
        match code {
            codes::SEND | codes::ISEND => {
                let envelope = self.envelope(fields)?;
                let bytes = fields.defined_u64()?;
                let request = (code == codes::ISEND).then(|| fields.u64()).transpose()?;
                self.send(envelope, bytes, request);
            }
            codes::RECV | codes::IRECV => {
                let envelope = self.envelope(fields)?;
                let bytes = fields.defined_u64()?;
                let request = (code == codes::IRECV).then(|| fields.u64()).transpose()?;
                self.receive(envelope, bytes, request.map(Posting::Request));
            }
            codes::ISEND_COMPLETE => self.emit(Event::SendComplete(fields.u64()?)),
            codes::IRECV_REQUEST => self.emit(Event::PostReceive(Posting::Request(fields.u64()?))),
            codes::REQUEST_CANCELLED => {
                let request = fields.u64()?;
                let probes = &mut self.shared.probes;
                let message = probes.requests.remove(&request);
                message.inspect(|message| _ = probes.envelopes.remove(message));
                self.emit(Event::Cancel(
                    message.map_or(Posting::Request(request), Posting::Message),
                ));
            }
            codes::PROBE => {
                let envelope = self.envelope(fields)?;
                // A plain probe leaves the message to any receive.
                if let Some(message) = fields.defined_u64()? {
                    self.shared.probes.envelopes.insert(message, envelope);
                    self.emit(Event::PostReceive(Posting::Message(message)));
                }
            }
            codes::IMRECV_REQUEST => {
                let [message, request] = [fields.u64()?, fields.u64()?];
                self.shared.probes.requests.insert(request, message);
            }
            codes::MRECV => self.receive_probed(Some(fields.u64()?), fields.defined_u64()?),
            codes::IMRECV => {
                let message = self.shared.probes.requests.remove(&fields.u64()?);
                self.receive_probed(message, fields.defined_u64()?);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn envelope(&self, fields: &mut Fields<'_>) -> Result<Envelope> {
        let rank = fields.u32()?;
        let communicator = self.id(Table::Communicator, fields)?;
        Ok(Envelope { rank, communicator, tag: fields.u32()? })
    }

    #[inline]
    fn ends(&mut self, Envelope { rank, communicator, .. }: Envelope) -> Option<Ends> {
        let communicators = &self.global().communicators;
        let ends = communicators.ends(communicator, self.own.location.process, rank);
        if ends.is_none() && rank < RANKS_END {
            let cause = match communicators.name(communicator) {
                Some(name) => format!("{name:.80} has no rank {rank}"),
                None => format!("communicator {communicator} is not defined"),
            };
            self.warn(Flaw::UnpairedLink, &cause, None);
        }
        ends.filter(|_| rank < RANKS_END)
    }

    fn send(&mut self, envelope: Envelope, bytes: Option<u64>, request: Option<u64>) {
        let Envelope { rank, communicator, tag } = envelope;
        self.transfer(Transfer::Sent, bytes.filter(|_| rank < RANKS_END));
        if let Some(Ends { own, peer }) = self.ends(envelope) {
            let channel = Channel { sender: own, receiver: peer, communicator, tag };
            self.emit(Event::Send { channel, bytes: bytes.unwrap_or(0), request });
        }
    }

    fn receive(&mut self, envelope: Envelope, bytes: Option<u64>, posting: Option<Posting>) {
        let Envelope { rank, communicator, tag } = envelope;
        self.transfer(Transfer::Received, bytes.filter(|_| rank < RANKS_END));
        if let Some(Ends { own, peer }) = self.ends(envelope) {
            let channel = Channel { sender: peer, receiver: own, communicator, tag };
            self.emit(Event::Receive { channel, bytes: bytes.unwrap_or(0), posting });
        } else if let Some(posting) = posting {
            self.emit(Event::Cancel(posting));
        }
    }

    fn receive_probed(&mut self, message: Option<u64>, bytes: Option<u64>) {
        match message.and_then(|message| self.shared.probes.envelopes.remove(&message)) {
            Some(envelope) => self.receive(envelope, bytes, message.map(Posting::Message)),
            None => {
                self.transfer(Transfer::Received, bytes);
                self.warn(Flaw::UnpairedLink, "a receive without its probe", None);
            }
        }
    }

    pub(super) fn end_collective(&mut self, code: u8, fields: &mut Fields<'_>) -> Result<()> {
        let collective = Collective {
            operation: fields.byte()?,
            communicator: self.id(Table::Communicator, fields)?,
            root: Some(fields.u32()?).filter(|&root| root < RANKS_END),
            sent: fields.defined_u64()?,
            received: fields.defined_u64()?,
            request: (code == codes::COLLECTIVE_COMPLETE).then(|| fields.u64()).transpose()?,
        };
        self.transfer(Transfer::Sent, collective.sent);
        self.transfer(Transfer::Received, collective.received);
        self.describe_collective(collective);
        self.emit(Event::CollectiveEnd(collective));
        Ok(())
    }
}
