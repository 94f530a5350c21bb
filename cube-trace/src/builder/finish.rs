//! The end of containers, and of the trace.

use super::Builder;
use crate::sink::Record;
use crate::{Change, ContainerId, Flaw, StackId, Time, Trace, TrackId};

impl Builder<'_> {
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
            let container = &mut self.outline.containers[id.index()];
            container.end = time.max(container.start);
            waiting.extend(&container.children);
            for track in container.tracks.clone() {
                self.close_track(track, time);
            }
        }
    }

    fn close_track(&mut self, track: TrackId, time: Time) {
        let cursor = &mut self.cursors[track.index()];
        cursor.is_closed = true;
        let time = time.max(cursor.time);
        if cursor.value.is_some() {
            self.emit(track, Record::End(time));
        } else if cursor.stack != StackId::EMPTY {
            self.step(track, time, StackId::EMPTY, Change::Leave);
        }
    }

    /// For when all records have come.
    pub(crate) fn warn_of_open_states(&mut self) {
        self.line = None;
        for track in (0..self.cursors.len()).map(TrackId::new) {
            for _ in usize::from(self.cursors[track.index()].rests_on_set)..self.height(track) {
                self.warn_about(Flaw::StillOpen, track, self.innermost(track));
            }
        }
    }

    /// Ends what is still open at the time of the latest record, and gives the outline.
    pub(crate) fn finish(mut self) -> Trace {
        if self.outline.start > self.outline.end {
            self.outline.cover(0);
        }
        self.outline.containers[0].start = self.outline.start.min(0);
        // A container may have been created in one that was gone by then.
        for id in (0..self.destroyed.len()).map(ContainerId::new) {
            self.end_containers(id, self.outline.end);
        }

        let mut outline = self.outline;
        outline.stacks.forget_index();
        for container in &mut outline.containers {
            container.tracks.sort_by_key(|track| outline.tracks[track.index()].type_id);
        }
        outline.assign_ranks();
        outline
    }
}
