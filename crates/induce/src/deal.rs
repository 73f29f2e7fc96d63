//! Filling the quotas, with no text twice and no group in two parts.

use std::collections::{HashMap, HashSet};

use noteshift_core::Note;

use crate::quotas::{Part, Quota};

/// A quota that could not be filled, and by how many notes.
pub(crate) struct Shortfall<'q> {
    pub(crate) quota: &'q Quota,
    pub(crate) notes: usize,
}

/// The members of A, B and the held-out notes.
///
/// Notes are taken one by one, which claims a new group for nearly each. If that leaves too few, groups are used up
/// before new ones are claimed.
pub(crate) fn deal<'q>(notes: &[&Note], quotas: &'q [Quota]) -> Result<[Vec<usize>; 3], Shortfall<'q>> {
    fill(notes, quotas, false).or_else(|_| fill(notes, quotas, true))
}

fn fill<'q>(notes: &[&Note], quotas: &'q [Quota], by_group: bool) -> Result<[Vec<usize>; 3], Shortfall<'q>> {
    let mut parts: [Vec<usize>; 3] = Default::default();
    let (mut texts, mut owners) = (HashSet::new(), HashMap::new());
    for quota in quotas {
        let queue = if by_group { grouped(notes, quota, &owners) } else { quota.queue.clone() };
        let claim = |&member: &usize| {
            let note = notes[member];
            let owner = note.group().and_then(|group| owners.get(group).copied());
            let is_free = owner.is_none_or(|owner| owner == quota.part) && texts.insert(note.text());
            if is_free {
                owners.extend(note.group().map(|group| (group, quota.part)));
            }
            is_free
        };
        let taken: Vec<usize> = queue.into_iter().filter(claim).take(quota.count).collect();
        if taken.len() < quota.count {
            return Err(Shortfall { quota, notes: quota.count - taken.len() });
        }
        parts[quota.part as usize].extend(taken);
    }
    Ok(parts)
}

/// The queue with the part's own groups first, and each group's notes together at the place of its first.
fn grouped(notes: &[&Note], quota: &Quota, owners: &HashMap<&str, Part>) -> Vec<usize> {
    let mut first_places = HashMap::new();
    let key = |(place, &member): (usize, &usize)| match notes[member].group() {
        Some(group) => (!owners.contains_key(group), *first_places.entry(group).or_insert(place), place, member),
        None => (true, place, place, member),
    };
    let mut keyed: Vec<_> = quota.queue.iter().enumerate().map(key).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(.., member)| member).collect()
}
