//! From a selector's picks to the notes that a result shows.

use noteshift_core::{Comparison, Pick, Pool, Representative, Representatives, Result, Side};

use crate::Pipeline;

impl Pipeline {
    pub(crate) fn representatives(&self, pool: &Pool<'_>) -> Result<Representatives> {
        let Some(pool) = &self.evened(pool) else { return Ok(Representatives::default()) };
        let selection = self.selector.select(pool, self.settings.k, self.settings.seed, &self.progress)?;
        let of =
            |side: Side| selection.picks(side).iter().map(|pick| representative(pool, pick)).collect::<Result<_>>();
        let mut representatives = Representatives::default();
        (representatives.a, representatives.b) = (of(Side::A)?, of(Side::B)?);
        Ok(representatives)
    }

    pub(crate) fn note_shortfall(&self, comparison: &mut Comparison) {
        let (k, a, b) = (self.settings.k, comparison.representatives.a.len(), comparison.representatives.b.len());
        if a.min(b) < k {
            let warning = format!(
                "asked for {k} representatives a side, but found distinct notes for only {a} in A and {b} in B"
            );
            self.warn(comparison, warning);
        }
    }
}

fn representative(pool: &Pool<'_>, pick: &Pick) -> Result<Representative> {
    let (text, row) = (pick.text(pool)?, pick.row());
    let mut representative = Representative::new(pool.notes()[row].id(), pick.score(), pool.side(row), text);
    representative.spans = pick.spans().to_vec();
    Ok(representative)
}
