//! The text of a note, wherever it is kept.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::{Quote, Scratch};

/// A note's text, in memory or in a [`Scratch`]. Clones share it, and `Debug` shows only its length.
///
/// It can be a key without being read: only two texts that are equal are ever read to compare them.
#[derive(Clone)]
pub struct Text {
    hash: u64,
    kept: Kept,
}

#[derive(Clone)]
enum Kept {
    Held(Quote),
    Aside(Arc<Aside>),
}

struct Aside {
    scratch: Arc<dyn Scratch>,
    place: u64,
    bytes: usize,
    /// The text, once it has been lent as a `&str`.
    lent: OnceLock<Box<str>>,
}

impl Text {
    /// A text in memory.
    pub fn new(text: Quote) -> Self {
        Self { hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(&text), kept: Kept::Held(text) }
    }

    /// The same text, in `scratch` if that takes it. A blank one stays in memory.
    #[must_use]
    pub fn set_aside(self, scratch: &Arc<dyn Scratch>) -> Self {
        if let Kept::Held(text) = &self.kept
            && !self.is_blank()
            && let Some(place) = scratch.put(text.as_bytes())
        {
            let aside = Aside { scratch: Arc::clone(scratch), place, bytes: text.len(), lent: OnceLock::new() };
            return Self { kept: Kept::Aside(aside.into()), ..self };
        }
        self
    }

    /// The text, for a while.
    pub fn read(&self) -> Cow<'_, str> {
        match &self.kept {
            Kept::Held(text) => Cow::Borrowed(text),
            Kept::Aside(aside) => aside.lent.get().map_or_else(|| aside.fetch().into(), |text| Cow::Borrowed(&**text)),
        }
    }

    pub(crate) fn lend(&self) -> &str {
        match &self.kept {
            Kept::Held(text) => text,
            Kept::Aside(aside) => aside.lent.get_or_init(|| aside.fetch().into()),
        }
    }

    /// Its length in bytes.
    pub fn bytes(&self) -> usize {
        match &self.kept {
            Kept::Held(text) => text.len(),
            Kept::Aside(aside) => aside.bytes,
        }
    }

    /// Whether it is empty or only white space.
    pub fn is_blank(&self) -> bool {
        matches!(&self.kept, Kept::Held(text) if text.trim().is_empty())
    }

    /// Whether it takes up memory: it was never set aside, or [`Note::text`](crate::Note::text) has brought it back.
    pub fn is_in_memory(&self) -> bool {
        self.aside().is_none_or(|aside| aside.lent.get().is_some())
    }

    pub(crate) fn scratch(&self) -> Option<&Arc<dyn Scratch>> {
        Some(&self.aside()?.scratch)
    }

    fn aside(&self) -> Option<&Arc<Aside>> {
        if let Kept::Aside(aside) = &self.kept { Some(aside) } else { None }
    }
}

impl Aside {
    fn fetch(&self) -> String {
        let mut bytes = vec![0; self.bytes];
        self.scratch.get(self.place, &mut bytes);
        // The whole error would quote the note.
        String::from_utf8(bytes).map_err(|error| error.utf8_error()).expect("a scratch gives back what it was given")
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        let is_clone = || self.aside().zip(other.aside()).is_some_and(|(own, other)| Arc::ptr_eq(own, other));
        self.hash == other.hash && (is_clone() || self.read() == other.read())
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{} bytes>", self.bytes())
    }
}
