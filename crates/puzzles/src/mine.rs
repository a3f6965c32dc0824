//! Finds the puzzles of a game. A search is spent only where some move looks like a theme that is
//! still wanted, which is what makes the rare themes affordable.

use plylab_engine::{Engine, Limits, Line};
use plylab_rules::{Color, Game, Move, Position, Role, Variant};
use plylab_tactics::{exchange, themes, themes::Theme, threats};

use crate::format::{Row, uci_line};
use crate::win_percent;

/// A glance sorts out most positions, and a long look decides.
const GLANCE_NODES: u64 = 3_000;
const LOOK_NODES: u64 = 250_000;
/// The solution wins, by more than the judge's gap, since a deeper search by another engine will
/// move both numbers. Solutions of two moves are scarce, and so are held to less.
const MIN_BEST: f64 = 76.0;
const ONE_MOVE: Margin = Margin { gap: 54.0, second: 42.0 };
const TWO_MOVES: Margin = Margin { gap: 43.0, second: 52.0 };
/// A side that is further ahead than this, in centipawns of material, wins with many moves.
const MAX_LEAD: i32 = 100;
/// Mating a king with less than this left to him is an endgame drill, and no puzzle.
const MIN_DEFENCE: i32 = 800;
const MIN_CHOICES: u32 = 5;

/// In Win%: the least lead over the next best move, and the most that that move may keep.
#[derive(Clone, Copy)]
struct Margin {
    gap: f64,
    second: f64,
}

/// At most one puzzle for each of the `wanted` themes, with the theme that it was taken for.
pub(crate) fn puzzles(game: &plylab_pgn::Game, wanted: &[Theme]) -> Vec<(Theme, Row)> {
    let (mut wanted, mut found, mut engine) = (wanted.to_vec(), Vec::new(), Engine::default());
    let plies = game.plies().enumerate().filter(|_| game.variant == Variant::Standard);
    for (ply, (position, mistake)) in plies {
        let start = position.after(mistake);
        // Taking back is no discovery.
        let traded_on = position.captured(mistake).map(|_| mistake.to());
        let is_lead = |&mv: &Move| {
            Some(mv.to()) != traded_on && wanted.iter().any(|&theme| suggests(theme, &start, mv))
        };
        let solution = match threats::mate_in_one(&start) {
            _ if start.count_moves() < MIN_CHOICES || start.halfmove_clock() > 20 => None,
            Some(mate) => (material(&start, !start.turn()) >= MIN_DEFENCE).then(|| vec![mate]),
            None if material(&start, start.turn()) - material(&start, !start.turn()) > MAX_LEAD => {
                None
            }
            None => {
                let leads: Vec<Move> = start.legal_moves().into_iter().filter(is_lead).collect();
                solve(&mut engine, &start, &leads, &wanted)
            }
        };
        let Some(solution) = solution else { continue };
        // The later themes are the rarer ones.
        if let Some(index) = wanted.iter().rposition(|theme| theme.is_shown(&start, &solution)) {
            let shown = Theme::ALL.iter().filter(|theme| theme.is_shown(&start, &solution));
            let row = Row {
                id: format!("{:08x}-{}", game.id() >> 32, ply + 1),
                fen: position.to_string(),
                moves: uci_line(&[&[mistake], &solution[..]].concat()),
                themes: shown.map(|theme| theme.tag()).collect::<Vec<_>>().join(" "),
            };
            found.push((wanted.remove(index), row));
        }
    }
    found
}

fn material(position: &Position, color: Color) -> i32 {
    let roles = position.by_color(color).into_iter().filter_map(|square| position.role_at(square));
    roles.filter(|&role| role != Role::King).map(exchange::value).sum()
}

/// Whether a solution that starts with `mv` could show `theme`.
fn suggests(theme: Theme, position: &Position, mv: Move) -> bool {
    match theme {
        Theme::HangingPiece => themes::takes_for_nothing(position, mv),
        Theme::Fork => threats::fork(position, mv).is_some(),
        Theme::Pin => {
            themes::uses_a_pin(position, mv)
                || (themes::pinned_by(position, mv).any()
                    && exchange::gains_at_least(position, mv, 0))
        }
        Theme::Skewer => themes::skewer(position, mv).is_some(),
        Theme::Promotion => mv.promotion().is_some(),
        Theme::MateIn2 | Theme::BackRankMate => {
            let next = position.after(mv);
            let is_mated = |reply| threats::mate_in_one(&next.after(reply)).is_some();
            next.is_check() && next.legal_moves().into_iter().all(is_mated)
        }
        _ => false,
    }
}

/// A solution of one or two moves that starts with one of `leads` and shows a wanted theme.
fn solve(
    engine: &mut Engine,
    start: &Position,
    leads: &[Move],
    wanted: &[Theme],
) -> Option<Vec<Move>> {
    let shortest = |line: &Line| {
        let shows = |moves: &&[Move]| {
            let end = moves.iter().fold(*start, |position, &mv| position.after(mv));
            let is_whole = end.is_checkmate() || line.score.mate_in().is_none();
            is_whole && wanted.iter().any(|theme| theme.is_shown(start, moves))
        };
        [1, 3]
            .into_iter()
            .filter_map(|plies| line.moves.get(..plies))
            .find(shows)
            .map(<[Move]>::to_vec)
    };
    leads.first()?;
    let glance = search(engine, start, leads, GLANCE_NODES)?;
    let margin = if shortest(&glance)?.len() == 1 { ONE_MOVE } else { TWO_MOVES };
    is_clear(engine, start, &glance, GLANCE_NODES, margin).then_some(())?;
    let look = search(engine, start, &glance.moves[..1], LOOK_NODES)?;
    let solution = shortest(&look)?;
    if let [first, reply, last] = solution[..] {
        let later = start.after(first).after(reply);
        if !later.after(last).is_checkmate() {
            let line = search(engine, &later, &[last], LOOK_NODES)?;
            is_clear(engine, &later, &line, LOOK_NODES, margin).then_some(())?;
        }
    }
    is_clear(engine, start, &look, LOOK_NODES, margin).then_some(solution)
}

fn is_clear(
    engine: &mut Engine,
    position: &Position,
    line: &Line,
    nodes: u64,
    margin: Margin,
) -> bool {
    let (best, mut others) = (win_percent(line.score), position.legal_moves());
    others.retain(|mv| *mv != line.moves[0]);
    best >= MIN_BEST
        && !others.is_empty()
        && search(engine, position, &others, nodes)
            .is_some_and(|second| win_percent(second.score) <= margin.second.min(best - margin.gap))
}

fn search(engine: &mut Engine, position: &Position, moves: &[Move], nodes: u64) -> Option<Line> {
    let limits = Limits::default().nodes(nodes).root_moves(moves);
    engine.new_game();
    engine.search(&Game::new(*position, Variant::Standard), &limits).best().cloned()
}

#[cfg(test)]
mod tests {
    use plylab_pgn::{Reader, Text};

    use super::*;

    fn mined(pgn: &'static str) -> Vec<String> {
        let (games, _) =
            Reader::from_text(Text::new("game", pgn.as_bytes()).unwrap()).collect().unwrap();
        let found = puzzles(&games[0], Theme::ALL).into_iter();
        found.map(|(_, row)| format!("{}: {}", row.themes, row.moves)).collect()
    }

    #[test]
    fn a_famous_trap_is_a_puzzle_and_a_quiet_opening_has_none() {
        assert_eq!(
            mined("1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0"),
            ["mateIn2: g4d1 c4f7 e8e7 c3d5", "mateIn1: e8e7 c3d5"]
        );
        assert!(mined("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *").is_empty());
    }
}
