//! Solves one ending, backwards from its mates.
//!
//! A position is won as soon as one move leads to a lost one, and lost once every move has been
//! seen to lead to a won one. Taking positions in the order of their distance makes each win the
//! shortest and each loss the longest. What is left at the end is drawn.

use std::sync::Arc;
use std::thread;

use plylab_rules::{Bitboard, Piece, Position, Role, Square, attacks};

use crate::{Verdict, material::Material};

/// Half-moves to mate: even if the side to move loses, and odd if it wins.
type Plies = u8;
const DRAWN: Plies = Plies::MAX;

pub(crate) struct Table {
    pub(crate) material: Material,
    /// For each position, by its number.
    pub(crate) plies: Vec<Plies>,
}

/// A position while its ending is being solved. An illegal one counts as a settled draw.
#[derive(Clone, Copy)]
struct Cell {
    plies: Plies,
    /// The moves not yet known to lose. A position with none is settled.
    hopes: u8,
    /// The longest loss by a capture or a promotion.
    longest_loss: Plies,
}

const SETTLED_DRAW: Cell = Cell { plies: DRAWN, hopes: 0, longest_loss: 0 };

impl Table {
    /// `successors` has the table of each ending that this one can turn into.
    pub(crate) fn solve(material: Material, successors: &[Arc<Self>]) -> Self {
        let mut cells = first_look(material, successors);
        let mut by_distance = vec![Vec::new(); usize::from(DRAWN)];
        for (number, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.plies != DRAWN) {
            by_distance[usize::from(cell.plies)].push(number as u32);
        }
        for plies in 0..DRAWN - 1 {
            for number in std::mem::take(&mut by_distance[usize::from(plies)]) {
                // A win by conversion may have been bettered since it was listed.
                if cells[number as usize].plies == plies {
                    each_predecessor(material, number as usize, |earlier| {
                        if let Some(settled) = cells[earlier].learn(plies) {
                            by_distance[usize::from(settled)].push(earlier as u32);
                        }
                    });
                }
            }
        }
        Self { material, plies: cells.iter().map(|cell| cell.plies).collect() }
    }

    fn plies(&self, position: &Position) -> Option<Plies> {
        self.material.number_of(position).map(|number| self.plies[number])
    }

    pub(crate) fn probe(&self, position: &Position) -> Verdict {
        match self.plies(position) {
            None | Some(DRAWN) => Verdict::Draw,
            Some(plies) if plies % 2 == 0 => Verdict::Loss(plies / 2),
            Some(plies) => Verdict::Win(plies.div_ceil(2)),
        }
    }

    /// The longest win of the stronger side, in moves.
    #[cfg(test)]
    pub(crate) fn longest_mate(&self) -> Option<u8> {
        let wins = self.plies.iter().filter(|&&plies| plies != DRAWN && plies % 2 == 1);
        wins.max().map(|plies| plies.div_ceil(2))
    }
}

impl Cell {
    /// What is known of a position from its mates, captures and promotions alone.
    fn new(position: &Position, successors: &[Arc<Table>]) -> Self {
        let moves = position.count_moves();
        if moves == 0 && !position.is_check() {
            return SETTLED_DRAW;
        }
        let mut cell = Self { hopes: moves as u8, ..SETTLED_DRAW };
        let mut convert = |mv| {
            let next = position.after(mv);
            match successors.iter().find_map(|table| table.plies(&next)) {
                None | Some(DRAWN) => {}
                Some(plies) if plies % 2 == 0 => cell.plies = cell.plies.min(plies + 1),
                Some(plies) => {
                    cell.hopes -= 1;
                    cell.longest_loss = cell.longest_loss.max(plies + 1);
                }
            }
        };
        let (us, empty) = (position.turn(), !position.occupied());
        position.each_move_between(position.by_color(us), position.by_color(!us), &mut convert);
        let promoting = position.pieces(us, Role::Pawn) & Bitboard::relative_rank(us, 6);
        if promoting.any() {
            position.each_move_between(promoting, empty, &mut convert);
        }
        if cell.hopes == 0 {
            cell.plies = cell.longest_loss;
        }
        cell
    }

    /// Takes in that a move leads to a position at `plies`. Gives its own distance if that is new.
    #[inline]
    fn learn(&mut self, plies: Plies) -> Option<Plies> {
        if self.hopes == 0 {
            return None;
        }
        if plies.is_multiple_of(2) {
            let is_shorter = plies + 1 < self.plies;
            (self.plies, self.hopes) = (self.plies.min(plies + 1), 0);
            return is_shorter.then_some(self.plies);
        }
        self.hopes -= 1;
        (self.hopes == 0).then(|| {
            self.plies = self.longest_loss.max(plies + 1);
            self.plies
        })
    }
}

fn first_look(material: Material, successors: &[Arc<Table>]) -> Vec<Cell> {
    let mut cells = vec![SETTLED_DRAW; material.size()];
    let share = cells.len().div_ceil(plylab_rules::cpu::cores());
    thread::scope(|scope| {
        for (part, cells) in cells.chunks_mut(share).enumerate() {
            scope.spawn(move || {
                for (number, cell) in (part * share..).zip(cells) {
                    if let Some(position) = material.position(number) {
                        *cell = Cell::new(&position, successors);
                    }
                }
            });
        }
    });
    cells
}

/// Visits the positions from which a quiet move leads to this one. Some of them may be illegal.
#[inline]
fn each_predecessor(material: Material, number: usize, mut visit: impl FnMut(usize)) {
    let (turn, placement) = material.placement(number);
    let pieces = material.pieces();
    let occupied: Bitboard = placement[..pieces.len()].iter().copied().collect();
    for (index, &piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.color != turn) {
        let mut earlier = placement;
        for origin in origins(piece, placement[index], occupied) {
            earlier[index] = origin;
            visit(material.number(!turn, &earlier));
        }
    }
}

#[inline]
fn origins(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    if piece.role != Role::Pawn {
        return attacks::of(piece, square, occupied) & !occupied;
    }
    let one_back = square.bit().forward(!piece.color) & !occupied;
    let two_back = one_back.forward(!piece.color) & Bitboard::relative_rank(piece.color, 1);
    one_back | (two_back & !occupied)
}
