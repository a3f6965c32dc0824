//! How many openings there are, for a caller that plays several contests from one book.

use super::{OpeningRules, Openings};
use crate::Error;

impl OpeningRules {
    /// Reads the book, and says how many openings it has. Generated ones have no end.
    #[doc(hidden)]
    pub fn book_size(&self, seed: u64) -> Result<Option<u64>, Error> {
        Ok(Openings::open(self, seed)?.book_size())
    }
}
