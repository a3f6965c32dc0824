//! Which rows of the hidden layer a position uses, and which positions of a tile use a row.
//!
//! This scalar work costs as much as a hundred hidden units, so it goes by tables, and its arrays are
//! sized so that no index needs a check.

use std::array::from_fn;

use plylab_engine::nnue::{Architecture, Threats};
use plylab_rules::{Bitboard, Color, Square};
use plylab_samples::bullet::{self, Record};

use super::tile::TILE;

/// A row for the mover's accumulator, and one for the other side's.
type Rows = [u16; 2];

/// More than the biases, 32 pieces and the threats that they can be under.
const MAX_ROWS: usize = 128;

pub(super) struct Inputs {
    /// By whether each side's king is on files e to h, a piece's code, and its square.
    table: Box<[[[Rows; 64]; 16]; 4]>,
    sees_threats: bool,
    /// The biases, and then the inputs of the last position.
    rows: [Rows; MAX_ROWS],
}

impl Inputs {
    pub(super) fn new(architecture: Architecture) -> Self {
        let rows = |wings: usize, code: usize, square: usize| {
            Color::ALL.map(|side| {
                let king = if wings >> side.index() & 1 == 0 { Square::A1 } else { Square::H1 };
                let (piece, square) = (bullet::piece(code as u8), Square::from_index(square));
                architecture.perspective(side, king).input(piece, square) as u16
            })
        };
        let table = from_fn(|wings| from_fn(|code| from_fn(|square| rows(wings, code, square))));
        Self {
            table: Box::new(table),
            sees_threats: architecture.sees_threats(),
            rows: [[architecture.inputs() as u16; 2]; MAX_ROWS],
        }
    }

    #[inline(always)]
    pub(super) fn rows(&mut self, record: &Record) -> &[Rows] {
        let wing = |side: Color| usize::from(bullet::king(record, side).file() / 4) << side.index();
        let (table, mut count) = (&self.table[wing(Color::White) | wing(Color::Black)], 1);
        for (square, code) in bullet::codes(record) {
            self.rows[count % MAX_ROWS] = table[usize::from(code)][square.index()];
            count += 1;
        }
        if self.sees_threats {
            for inputs in threats(record) {
                self.rows[count % MAX_ROWS] = inputs.map(|input| input as u16);
                count += 1;
            }
        }
        &self.rows[..count]
    }
}

/// In a record the mover is White.
#[inline(always)]
fn threats(record: &Record) -> Threats {
    let (mut by_color, mut by_role) = ([Bitboard::EMPTY; 2], [Bitboard::EMPTY; 6]);
    for (square, code) in bullet::codes(record) {
        let piece = bullet::piece(code);
        by_color[piece.color.index()] |= square.bit();
        by_role[piece.role.index()] |= square.bit();
    }
    Threats::on(by_color, by_role)
}

/// A list has room for both accumulators of each position. The rest keeps the lists from starting in
/// the same set of the cache.
const LIST_ROOM: usize = 2 * TILE + 32;
/// More than the rows of any hidden layer.
const LISTS: usize = 1024;
const ENTRIES: usize = (LISTS * LIST_ROOM).next_power_of_two();

/// For each row, the accumulators of the tile that it was added to.
pub(super) struct Lists {
    entries: Box<[u16; ENTRIES]>,
    /// Where each list ends among the entries.
    ends: [u32; LISTS],
}

impl Lists {
    pub(super) fn new() -> Self {
        let entries = vec![0; ENTRIES].try_into().expect("it has that length");
        let mut lists = Self { entries, ends: [0; LISTS] };
        lists.clear();
        lists
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.ends = from_fn(|row| (row * LIST_ROOM) as u32);
    }

    /// Takes in the rows of the position at `place` in the tile.
    #[inline(always)]
    pub(super) fn add(&mut self, rows: &[Rows], place: usize) {
        let entries = &mut *self.entries;
        for both in rows {
            for (side, &row) in both.iter().enumerate() {
                let end = self.ends[usize::from(row) % LISTS];
                self.ends[usize::from(row) % LISTS] = end + 1;
                entries[end as usize % ENTRIES] = (2 * place + side) as u16;
            }
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, row: usize) -> &[u16] {
        &self.entries[row * LIST_ROOM..self.ends[row] as usize]
    }
}
