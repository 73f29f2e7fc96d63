//! Telling words that were only spelled another way from those that notes began or ceased to say.

use noteshift_core::FindingKind;

use super::test::Tested;

/// Shorthand is recognised by the words that move by this share of notes. Rarer ones abbreviate each other by chance.
const PLAIN_CHANGE: f32 = 0.1;
const LONGEST_SHORT_FORM: usize = 5;

/// Short forms that rose as their long forms fell, or the reverse. Both are places among the tested candidates, the most
/// important first.
#[derive(Default)]
pub(super) struct Shorthand {
    pub(super) short: Vec<usize>,
    pub(super) long: Vec<usize>,
}

struct Word {
    place: usize,
    letters: String,
    /// A's share less B's.
    change: f32,
}

impl Shorthand {
    /// The change of shorthand among the `significant` candidates, if most short words that plainly moved one way are part
    /// of it.
    pub(super) fn among(all: &[Tested], significant: impl Iterator<Item = usize>, notes: [usize; 2]) -> Option<Self> {
        let word = |place: usize| {
            let (letters, rows) =
                (all[place].candidate.property().label().to_lowercase(), all[place].strengths().rows());
            let in_a = rows.partition_point(|&row| (row as usize) < notes[0]);
            let change = in_a as f32 / notes[0] as f32 - (rows.len() - in_a) as f32 / notes[1] as f32;
            letters.bytes().all(|letter| letter.is_ascii_lowercase()).then_some(Word { place, letters, change })
        };
        let mut words: Vec<Word> =
            significant.filter(|&place| all[place].kind == FindingKind::Term).filter_map(word).collect();
        words.sort_by(|x, y| all[y.place].importance.total_cmp(&all[x.place].importance));

        let one_way = |sign: f32| {
            let (mut shorthand, mut votes) = (Self::default(), 0);
            for short in
                words.iter().filter(|word| word.change * sign > 0.0 && word.letters.len() <= LONGEST_SHORT_FORM)
            {
                let takes_its_place = |long: &&Word| (-3.0..=-1.0 / 3.0).contains(&(long.change / short.change));
                let long =
                    words.iter().filter(takes_its_place).filter(|long| abbreviates(&short.letters, &long.letters));
                let long: Vec<usize> = long.map(|long| long.place).collect();
                if short.change.abs() >= PLAIN_CHANGE {
                    votes += if long.is_empty() { -1 } else { 1 };
                }
                shorthand.short.extend((!long.is_empty()).then_some(short.place));
                shorthand.long.extend(long);
            }
            (votes > 0).then_some((votes, shorthand))
        };
        [1.0, -1.0].into_iter().filter_map(one_way).max_by_key(|(votes, _)| *votes).map(|(_, shorthand)| shorthand)
    }
}

/// Whether `short` is the first letter of `long` and a few of the others, as "pt" is of "patient". An "x" stands for any
/// letters, as in "hx" and "rxn".
fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.bytes();
    3 * short.len() <= 2 * long.len()
        && short.bytes().next() == long.bytes().next()
        && short.bytes().filter(|&letter| letter != b'x').all(|letter| letters.any(|other| other == letter))
}
