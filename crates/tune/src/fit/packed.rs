//! Positions as the fit sees them: 16 bytes, and 2 more for each feature that counts ±1.

/// A feature's number and its sign share 16 bits.
pub(crate) const MAX_SLOTS: usize = 1 << 15;

/// What is known of a position besides its features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    /// The score to predict for White, from 0 to 1.
    pub(crate) target: f32,
    /// The part of the evaluation that is not fitted, in centipawns.
    pub(crate) offset: f32,
    /// The middlegame weights' share of the evaluation, from 0 to 1.
    pub(crate) middlegame: f32,
    units: u16,
    others: u16,
}

/// A run of positions, packed by one thread.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) headers: Vec<Header>,
    words: Vec<u16>,
}

/// Where a position starts in its block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    pub(crate) row: u32,
    word: u32,
}

/// One position.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) header: &'a Header,
    /// `2 * slot` for a count of 1, and `2 * slot + 1` for -1, in rising order.
    pub(crate) units: &'a [u16],
    /// The slot and the bits of the count, for the rest, in rising order.
    others: &'a [[u16; 2]],
}

impl Row<'_> {
    #[inline(always)]
    pub(crate) fn others(&self) -> impl Iterator<Item = (usize, f64)> {
        self.others.iter().map(|&[slot, count]| (usize::from(slot), f64::from(count.cast_signed())))
    }

    /// Calls `visit` with each slot and its count.
    #[inline(always)]
    pub(crate) fn each(&self, mut visit: impl FnMut(usize, f64)) {
        for &unit in self.units {
            visit(usize::from(unit >> 1), [1.0, -1.0][usize::from(unit & 1)]);
        }
        for (slot, count) in self.others() {
            visit(slot, count);
        }
    }

    /// The shares of the middlegame and of the endgame.
    #[inline(always)]
    pub(crate) fn phases(&self) -> [f64; 2] {
        let middlegame = f64::from(self.header.middlegame);
        [middlegame, 1.0 - middlegame]
    }
}

impl Block {
    /// Where the next position will go.
    pub(crate) fn end(&self) -> Cursor {
        Cursor { row: self.headers.len() as u32, word: self.words.len() as u32 }
    }

    /// The position at `cursor`, which moves on to the next.
    #[inline(always)]
    pub(crate) fn read(&self, cursor: &mut Cursor) -> Row<'_> {
        let header = &self.headers[cursor.row as usize];
        let length = usize::from(header.units) + 2 * usize::from(header.others);
        let (units, others) =
            self.words[cursor.word as usize..][..length].split_at(header.units.into());
        *cursor = Cursor { row: cursor.row + 1, word: cursor.word + length as u32 };
        Row { header, units, others: others.as_chunks().0 }
    }

    /// A copy that holds no spare capacity.
    pub(crate) fn compact(&self) -> Self {
        Self { headers: self.headers.clone(), words: self.words.clone() }
    }
}

/// A set of slots that gives them back in rising order.
pub(crate) struct SlotSet(Vec<u64>);

impl SlotSet {
    pub(crate) fn new(slots: usize) -> Self {
        Self(vec![0; slots.div_ceil(64)])
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    /// Visits the slots and empties the set.
    #[inline(always)]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.iter_mut().enumerate() {
            let mut bits = std::mem::take(word);
            while bits != 0 {
                visit(index * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// Gathers one position's features, so that White's and Black's cancel before they are stored.
pub(crate) struct Packer {
    counts: Vec<i32>,
    touched: SlotSet,
    others: Vec<u16>,
}

impl Packer {
    pub(crate) fn new(slots: usize) -> Self {
        Self { counts: vec![0; slots], touched: SlotSet::new(slots), others: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, slot: usize, count: i32) {
        self.counts[slot] = self.counts[slot].saturating_add(count);
        self.touched.insert(slot);
    }

    /// Appends the position to `block`, and is ready for the next.
    #[inline(always)]
    pub(crate) fn finish(&mut self, block: &mut Block, target: f32, offset: f32, middlegame: f32) {
        let start = block.words.len();
        self.touched.drain(|slot| match std::mem::take(&mut self.counts[slot]) {
            0 => {}
            count @ (1 | -1) => block.words.push(2 * slot as u16 + u16::from(count < 0)),
            count => {
                let count = count.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                self.others.extend([slot as u16, count.cast_unsigned()]);
            }
        });
        let (units, others) = ((block.words.len() - start) as u16, (self.others.len() / 2) as u16);
        block.words.append(&mut self.others);
        block.headers.push(Header { target, offset, middlegame, units, others });
    }
}
