//! Writes the attack tables, by walking rays one square at a time.

mod magics;

use std::{env, fs, io, path::Path};

type Step = (i32, i32);

const DIAGONAL: &[Step] = &[(1, 1), (1, -1), (-1, 1), (-1, -1)];
const STRAIGHT: &[Step] = &[(1, 0), (-1, 0), (0, 1), (0, -1)];
#[rustfmt::skip]
const KNIGHT: &[Step] = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The squares from `square` to the edge of the board, without `square`.
fn ray(square: usize, (files, ranks): Step) -> impl Iterator<Item = u64> {
    let (file, rank) = (square as i32 % 8, square as i32 / 8);
    (1..)
        .map(move |n| (file + n * files, rank + n * ranks))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (8 * rank + file))
}

fn slide(square: usize, steps: &[Step], occupied: u64) -> u64 {
    let mut attacks = 0;
    for &step in steps {
        for bit in ray(square, step) {
            attacks |= bit;
            if occupied & bit != 0 {
                break;
            }
        }
    }
    attacks
}

fn leap(square: usize, steps: &[Step]) -> u64 {
    slide(square, steps, u64::MAX)
}

/// The squares on which a piece can shorten a ray: all but the last of each.
fn blocker_mask(square: usize, steps: &[Step]) -> u64 {
    let inner =
        |&step: &Step| ray(square, step).sum::<u64>() - ray(square, step).last().unwrap_or(0);
    steps.iter().map(inner).sum()
}

/// Appends one slider's attack sets to `table`, and returns the source text of its 64 `Magic`s.
fn add_slider(table: &mut Vec<u64>, steps: &[Step], factors: &[u64; 64]) -> String {
    let mut magics = String::new();
    for (square, &factor) in factors.iter().enumerate() {
        let mask = blocker_mask(square, steps);
        let (offset, shift) = (table.len(), 64 - mask.count_ones());
        table.resize(offset + (1 << mask.count_ones()), 0);
        let mut blockers = 0u64;
        loop {
            let attacks = slide(square, steps, blockers);
            let slot = &mut table[offset + (blockers.wrapping_mul(factor) >> shift) as usize];
            assert!(*slot == 0 || *slot == attacks, "the magic of square {square} collides");
            *slot = attacks;
            blockers = blockers.wrapping_sub(mask) & mask;
            if blockers == 0 {
                break;
            }
        }
        let rays = slide(square, steps, 0);
        magics += &format!(
            "Magic {{ mask: {mask}, factor: {factor}, rays: {rays}, offset: {offset}, shift: {shift} }},"
        );
    }
    magics
}

/// The squares strictly between `a` and `b`, and the whole line through them. Empty if not aligned.
fn between_and_line(a: usize, b: usize) -> (u64, u64) {
    for &(files, ranks) in DIAGONAL.iter().chain(STRAIGHT) {
        if ray(a, (files, ranks)).any(|bit| bit == 1 << b) {
            let between = slide(a, &[(files, ranks)], 1 << b) ^ (1 << b);
            return (between, slide(a, &[(files, ranks), (-files, -ranks)], 0) | (1 << a));
        }
    }
    (0, 0)
}

fn by_square<T>(entry: impl Fn(usize) -> T) -> Vec<T> {
    (0..64).map(entry).collect()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let mut sliders = Vec::new();
    let bishops = add_slider(&mut sliders, DIAGONAL, &magics::BISHOP);
    let rooks = add_slider(&mut sliders, STRAIGHT, &magics::ROOK);
    let size = sliders.len();
    let pawns = [1, -1].map(|up| by_square(|square| leap(square, &[(-1, up), (1, up)])));
    let knights = by_square(|square| leap(square, KNIGHT));
    let kings = by_square(|square| leap(square, DIAGONAL) | leap(square, STRAIGHT));
    let between = by_square(|a| by_square(|b| between_and_line(a, b).0));
    let lines = by_square(|a| by_square(|b| between_and_line(a, b).1));
    let source = format!(
        "static BISHOP_MAGICS: [Magic; 64] = [{bishops}];
        static ROOK_MAGICS: [Magic; 64] = [{rooks}];
        static SLIDERS: [u64; {size}] = {sliders:?};
        static PAWN: [[u64; 64]; 2] = {pawns:?};
        static KNIGHT: [u64; 64] = {knights:?};
        static KING: [u64; 64] = {kings:?};
        static BETWEEN: [[u64; 64]; 64] = {between:?};
        static LINE: [[u64; 64]; 64] = {lines:?};"
    );
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&folder).join("attack_tables.rs"), source)
}
