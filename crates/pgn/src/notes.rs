//! Where a game keeps its comments, glyphs and variations.
//!
//! A database may have a comment on every move, which most commands never look at. So the direct
//! path only says where each note lies in the movetext, and the notes are made when one is asked for.

use std::{ops::Range, sync::OnceLock};

use crate::{Note, words};

/// The items that have `ply` moves before them.
pub(crate) fn at_ply<T>(items: &[(usize, T)], ply: usize) -> impl Iterator<Item = &T> {
    let first = items.partition_point(|&(at, _)| at < ply);
    items[first..].iter().take_while(move |&&(at, _)| at == ply).map(|(_, item)| item)
}

/// Each note has the number of moves that come before it. They are all in `list`, or all in `spans`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    pub(crate) list: Vec<(usize, Note)>,
    /// Glyphs, and comments with their braces, as ranges of `movetext`.
    pub(crate) spans: Vec<(usize, Range<usize>)>,
    movetext: String,
    made: OnceLock<Vec<(usize, Note)>>,
}

impl Notes {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.spans.clear();
        self.movetext.clear();
        self.made.take();
    }

    /// Keeps the text that the spans lie in.
    #[inline]
    pub(crate) fn keep(&mut self, movetext: &str) {
        self.movetext.push_str(if self.spans.is_empty() { "" } else { movetext });
    }

    pub(crate) fn all(&self) -> &[(usize, Note)] {
        let note = |(ply, span): &(usize, Range<usize>)| {
            let glyph = || Some(Note::Nag(words::split_nag(&self.movetext[span.clone()])?.0));
            Some((*ply, self.comment(span).map(|text| Note::Comment(text.into())).or_else(glyph)?))
        };
        match self.spans.is_empty() {
            true => &self.list,
            false => self.made.get_or_init(|| self.spans.iter().filter_map(note).collect()),
        }
    }

    pub(crate) fn comments(&self, ply: usize) -> impl Iterator<Item = &str> {
        let listed = at_ply(&self.list, ply).filter_map(|note| match note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        });
        listed.chain(at_ply(&self.spans, ply).filter_map(|span| self.comment(span)))
    }

    fn comment(&self, span: &Range<usize>) -> Option<&str> {
        let inside = self.movetext[span.clone()].strip_prefix('{')?.strip_suffix('}')?;
        Some(inside.trim()).filter(|text| !text.is_empty())
    }
}
