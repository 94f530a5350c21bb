//! The call tree as it is cut, as a report of its own.

use std::ops::Range;

use cube_analysis::Cut;
use cuber::{Calls, CnodeId, Flavour, MetricId, MetricKind, Piece, Report, RowSource};

use super::{Model, Term};
use crate::Result;

struct CutRows {
    whole: Report,
    /// For each new call path, the old ones that make up its inclusive and its exclusive value.
    terms: Vec<[Vec<Term>; 2]>,
}

impl Model {
    pub(crate) fn cut_report(&self) -> Result<Report> {
        // A cut of nothing stores the prederived metrics, which would see other call paths later.
        let whole = cube_analysis::cut(&self.report, &Cut::default())?;
        let before = whole.definitions();
        let mut renumbered = vec![CnodeId::new(0); before.cnodes().len()];
        for (old, new) in
            self.definitions().call_tree().preorder().zip(before.call_tree().preorder())
        {
            renumbered[old.index()] = new;
        }
        let (mut definitions, mut terms) = (before.clone(), Vec::new());
        definitions.clear_cnodes();
        // Tasks go back below the first root.
        for (outline, top) in [(&self.calls, None), (&self.tasks, Some(CnodeId::new(0)))] {
            let first = terms.len();
            for row in 0..outline.shape.len() {
                let parent = outline.shape.parent(row).map(|up| CnodeId::new((first + up) as u32));
                let old = renumbered[outline.cnode(row).index()];
                definitions.copy_cnode(before, old, before.cnode(old).callee, parent.or(top));
                terms.push([Flavour::Inclusive, Flavour::Exclusive].map(|flavour| {
                    outline
                        .terms(row, flavour)
                        .map(|(id, part)| (renumbered[id.index()], part))
                        .collect()
                }));
            }
        }
        let mut report =
            Report::from_source(self.report.path(), definitions, CutRows { whole, terms });
        self.report.extra_members().for_each(|name| report.adopt_member(&self.report, name));
        Ok(report)
    }
}

impl CutRows {
    fn terms(&self, metric: MetricId, cnode: CnodeId) -> &[Term] {
        let is_exclusive = self.whole.definitions().metric(metric).kind == MetricKind::Exclusive;
        &self.terms[cnode.index()][usize::from(is_exclusive)]
    }
}

impl RowSource for CutRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> cuber::Result<bool> {
        match *self.terms(metric, cnode) {
            [(only, _)] => self.whole.has_row(metric, only),
            _ => Ok(true),
        }
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> cuber::Result<()> {
        for (index, &cnode) in cnodes.iter().enumerate() {
            let row = self.whole.row(metric, Calls::Paths(self.terms(metric, cnode)))?;
            sink(Piece { index, first_column: 0, values: row.view() });
        }
        Ok(())
    }
}
