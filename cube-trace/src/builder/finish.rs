//! The end of containers, and of the trace.

use super::Builder;
use crate::tracks::Tally;
use crate::{Change, ContainerId, Content, Flaw, StackId, Time, Trace, TrackId};

impl Builder {
    /// Ends a container, its descendants and all that is open in them.
    pub fn destroy_container(&mut self, container: ContainerId, time: Time) {
        let time = self.count_record(time);
        self.end_containers(container, time);
    }

    /// Whether any container but the root has not been destroyed.
    pub(crate) fn has_live_containers(&self) -> bool {
        self.destroyed[1..].contains(&false)
    }

    fn end_containers(&mut self, top: ContainerId, time: Time) {
        let mut waiting = vec![top];
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut self.destroyed[id.index()], true) {
                continue;
            }
            let container = &mut self.trace.containers[id.index()];
            container.end = time.max(container.start);
            waiting.extend(&container.children);
            for track in container.tracks.clone() {
                self.close_track(track, time);
            }
        }
        self.latest = None;
    }

    fn close_track(&mut self, track: TrackId, time: Time) {
        let cursor = &mut self.cursors[track.index()];
        cursor.is_closed = true;
        let (time, stack) = (time.max(cursor.time), cursor.stack);
        match self.content(track) {
            Content::Variable(variable) => variable.end = time,
            Content::States(_) if stack != StackId::EMPTY => {
                self.step(track, time, StackId::EMPTY, Change::Leave);
            }
            _ => {}
        }
    }

    /// Ends what is still open at the time of the latest record, and builds the summaries.
    pub fn finish(mut self) -> Trace {
        if self.trace.start > self.trace.end {
            (self.trace.start, self.trace.end) = (0, 0);
        }
        self.drop_unpaired_links();
        self.line = None;
        for track in (0..self.cursors.len()).map(TrackId::new) {
            for _ in usize::from(self.cursors[track.index()].rests_on_set)..self.height(track) {
                self.warn_about(Flaw::StillOpen, track);
            }
        }
        self.trace.containers[0].start = self.trace.start.min(0);
        // A container may have been created in one that was gone by then.
        for id in (0..self.destroyed.len()).map(ContainerId::new) {
            self.end_containers(id, self.trace.end);
        }

        let mut trace = self.trace;
        drop(self.stacks);
        let mut tally = Tally::new(trace.stacks.count());
        for track in &mut trace.tracks {
            track.notes.sort_by_key(|note| note.record);
            match &mut track.content {
                Content::States(states) => states.summarise(&mut tally),
                Content::Variable(variable) => variable.summarise(),
                Content::Links(links) => links.summarise(),
                Content::Events(_) => {}
            }
        }
        for container in &mut trace.containers {
            container.tracks.sort_by_key(|track| trace.tracks[track.index()].type_id);
        }
        trace
    }
}
