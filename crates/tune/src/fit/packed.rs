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

/// A feature in a curve, with White's count and Black's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(super) curve: u8,
    slot: u16,
    pub(super) counts: [f32; 2],
}

impl Part {
    pub(crate) fn new(curve: u8, slot: usize, counts: [f64; 2]) -> Self {
        Self { curve, slot: slot as u16, counts: counts.map(|count| count as f32) }
    }

    /// The centipawns that a weight which is not fitted adds to each side's sum, in one phase.
    pub(crate) fn frozen(curve: u8, phase: usize, centipawns: [f64; 2]) -> Self {
        Self::new(curve, MAX_SLOTS + phase, centipawns)
    }

    /// Its slot, or else the phase of a frozen part.
    #[inline(always)]
    pub(super) fn slot(&self) -> Result<usize, usize> {
        let slot = usize::from(self.slot);
        if slot < MAX_SLOTS { Ok(slot) } else { Err(slot - MAX_SLOTS) }
    }
}

/// What a position has beyond whole counts and a plain taper. Only a tracer's positions need it.
#[derive(Debug)]
struct Extra {
    phases: [f32; 2],
    /// Those of one curve are next to each other.
    parts: Box<[Part]>,
}

/// A run of positions, packed by one thread.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) headers: Vec<Header>,
    words: Vec<u16>,
    /// By row, up to the last that has one.
    extras: Vec<Option<Extra>>,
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
    extra: Option<&'a Extra>,
}

impl Row<'_> {
    #[inline(always)]
    pub(crate) fn others(&self) -> impl Iterator<Item = (usize, f64)> {
        self.others.iter().map(|&[slot, count]| (usize::from(slot), f64::from(count.cast_signed())))
    }

    /// Most evaluations have none, and their loops are faster with the curves' code out of the way.
    #[inline(always)]
    pub(super) fn has_curves(&self) -> bool {
        self.extra.is_some_and(|extra| !extra.parts.is_empty())
    }

    /// The parts of each curve.
    #[inline(always)]
    pub(super) fn curves(&self) -> impl Iterator<Item = &[Part]> {
        self.extra.map_or(&[][..], |extra| &extra.parts).chunk_by(|a, b| a.curve == b.curve)
    }

    /// What the middlegame's score and the endgame's are multiplied by.
    #[inline(always)]
    pub(crate) fn phases(&self) -> [f64; 2] {
        let middlegame = f64::from(self.header.middlegame);
        self.extra.map_or([middlegame, 1.0 - middlegame], |extra| extra.phases.map(f64::from))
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
        let extra = self.extras.get(cursor.row as usize).and_then(Option::as_ref);
        *cursor = Cursor { row: cursor.row + 1, word: cursor.word + length as u32 };
        Row { header, units, others: others.as_chunks().0, extra }
    }

    /// Gives the last position its own multipliers for the two phases, and features in curves.
    pub(crate) fn extend_last(&mut self, phases: [f64; 2], parts: &mut [Part]) {
        parts.sort_by_key(|part| part.curve);
        self.extras.resize_with(self.headers.len() - 1, || None);
        let phases = phases.map(|share| share as f32);
        self.extras.push(Some(Extra { phases, parts: (&*parts).into() }));
    }

    /// A copy that holds no spare capacity.
    pub(crate) fn compact(mut self) -> Self {
        self.extras.shrink_to_fit();
        Self { headers: self.headers.clone(), words: self.words.clone(), extras: self.extras }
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
