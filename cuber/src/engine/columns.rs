//! A part of the system as runs of columns.

use std::ops::Range;

use crate::{Flavour, LocationId, Piece, Places, Report, Resource, Result, Values};

/// Ascending runs, none of which crosses a place where rows may be split.
pub(crate) struct Columns(Vec<Range<usize>>);

impl Columns {
    fn of(mut locations: Vec<LocationId>) -> Self {
        locations.sort_unstable();
        locations.dedup();
        let joins = |a: &LocationId, b: &LocationId| {
            a.index() + 1 == b.index() && !b.index().is_multiple_of(Piece::COLUMNS)
        };
        Self(
            locations
                .chunk_by(joins)
                .map(|run| run[0].index()..run[0].index() + run.len())
                .collect(),
        )
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }

    /// The columns from the first run to the last.
    pub(super) fn span(&self) -> Range<usize> {
        self.0.first().zip(self.0.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// Aggregates the chosen values of a piece into the totals of its rows, which have `width` values.
    pub(super) fn add_totals(&self, totals: &mut Values, piece: Piece<'_>, width: usize) {
        if matches!(&self.0[..], [only] if *only == (0..width)) && piece.values.len() >= width {
            return totals.add_totals_at(piece.index, piece.values, width);
        }
        piece.rows(width).for_each(|row| self.add_total(totals, row));
    }

    /// The same for a piece within one row.
    #[inline]
    pub(crate) fn add_total(&self, totals: &mut Values, piece: Piece<'_>) {
        let (first, end) = (piece.first_column, piece.first_column + piece.values.len());
        let runs = &self.0[self.0.partition_point(|run| run.start < first)..];
        for run in runs.iter().take_while(|run| run.start < end) {
            let values = piece.values.slice(run.start - first..run.end.min(end) - first);
            totals.add_total_at(piece.index, values);
        }
    }
}

impl Report {
    /// The locations in a part of the system, in the order of their ids.
    pub fn locations_in(&self, places: Places<'_>) -> Result<Vec<LocationId>> {
        Ok(self.columns(places)?.runs().flatten().map(crate::Id::from_index).collect())
    }

    pub(crate) fn columns(&self, places: Places<'_>) -> Result<Columns> {
        let definitions = &self.definitions;
        let below = |resource, flavour| match flavour {
            Flavour::Inclusive => definitions.locations_in(resource),
            Flavour::Exclusive => Vec::new(),
        };
        let locations = match places {
            Places::All => {
                let all = self.all_columns();
                let run = |first: usize| first..all.end.min(first + Piece::COLUMNS);
                return Ok(Columns(all.clone().step_by(Piece::COLUMNS).map(run).collect()));
            }
            Places::Node(id, flavour) => {
                self.check_id(id, definitions.nodes(), "system node")?;
                below(Resource::Node(id), flavour)
            }
            Places::Group(id, flavour) => {
                self.check_id(id, definitions.groups(), "location group")?;
                below(Resource::Group(id), flavour)
            }
            Places::Location(id) => vec![id],
            Places::Locations(ids) => ids.to_vec(),
        };
        if let Some(&last) = locations.iter().max() {
            self.check_id(last, definitions.locations(), "location")?;
        }
        Ok(Columns::of(locations))
    }
}
