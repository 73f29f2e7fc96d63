//! From a selector's picks to the notes that a result shows.

use noteshift_core::{Comparison, Error, Pick, Pool, Representative, Representatives, Result, Side};

use super::Pipeline;

impl Pipeline {
    pub(super) fn representatives(&self, pool: &Pool<'_>) -> Result<Representatives> {
        let selection = self.selector.select(pool, self.settings.k, self.settings.seed, &self.progress)?;
        let of = |side: Side| {
            let shown: Option<Vec<_>> = selection.picks(side).iter().map(|pick| representative(pool, pick)).collect();
            let name = self.selector.name();
            shown.ok_or_else(|| {
                Error::stage(format!("the selector `{name}` picked a row or span that is not in the pool"))
            })
        };
        let mut representatives = Representatives::default();
        (representatives.a, representatives.b) = (of(Side::A)?, of(Side::B)?);
        Ok(representatives)
    }

    pub(super) fn note_shortfall(&self, comparison: &mut Comparison) {
        let (k, a, b) = (self.settings.k, comparison.representatives.a.len(), comparison.representatives.b.len());
        if a.min(b) < k {
            let warning = format!(
                "asked for {k} representatives a side, but found distinct notes for only {a} in A and {b} in B"
            );
            self.warn(comparison, warning);
        }
    }
}

fn representative(pool: &Pool<'_>, pick: &Pick) -> Option<Representative> {
    let note = pool.notes().get(pick.row())?;
    let passages: Vec<&str> = pick.spans().iter().map(|span| span.slice(note.text())).collect::<Option<_>>()?;
    let text = if passages.is_empty() { note.text().to_owned() } else { passages.join(" … ") };
    let mut representative = Representative::new(note.id(), pick.score(), pool.side(pick.row()), text);
    representative.spans = pick.spans().to_vec();
    Some(representative)
}
