//! Reads the sentences of hints, reviews and retries back, and checks each against the board.
//! A sentence that has no check here fails.

mod hints;
mod oracle;
mod reviews;

use std::collections::BTreeMap;
use std::ops::Range;
use std::{env, thread};

use plylab_endgames::Tables;
use plylab_engine::levels::Levels;
use plylab_rules::{Color, Game, Variant};
use regex::{Captures, Regex};
use shakmaty::{Chess, Move, Position, Square, san::SanPlus, uci::UciMove};

use self::oracle::{Score, Stockfish};
use crate::review::{find_points, retry::Moment};
use crate::{reason, testing::game_of, think, view};

/// A move in a position, and what a sentence about it has in the groups of its pattern.
struct Claim<'a> {
    before: Chess,
    mv: Move,
    after: Chess,
    /// How often that position has come up.
    visits: usize,
    /// The square of the opponent's last move, if that took something.
    taken_on: Option<Square>,
    words: Captures<'a>,
    stockfish: &'a mut Stockfish,
}

/// A pattern of a sentence, and whether a claim in that form is true.
type Check = (&'static str, fn(&mut Claim) -> bool);

impl Claim<'_> {
    fn number(&self, group: usize) -> i32 {
        self.words[group].parse().unwrap()
    }

    fn is(&self, group: usize, role: Option<shakmaty::Role>) -> bool {
        role.is_some_and(|role| format!("{role:?}").eq_ignore_ascii_case(&self.words[group]))
    }

    /// The square of `knight on f3` in two groups from `group` on, if `position` has that piece there.
    fn piece(&self, position: &Chess, group: usize) -> Option<Square> {
        let square = self.words[group + 1].parse().unwrap();
        self.is(group, position.board().role_at(square)).then_some(square)
    }

    fn finds(&mut self, mv: Option<Move>, is_wanted: impl Fn(Score) -> bool) -> bool {
        self.stockfish.finds(&self.before, mv, is_wanted)
    }

    /// Whether a short search or a long one gives the best move and this one scores that `fit`.
    fn compares(&mut self, fit: impl Fn(Score, Score) -> bool) -> bool {
        Stockfish::NODES[..2].iter().any(|&nodes| {
            let [best, own] =
                [None, Some(self.mv)].map(|mv| self.stockfish.search(&self.before, mv, nodes));
            fit(best, own)
        })
    }
}

fn read_move(position: &Chess, text: &str) -> Move {
    text.parse::<SanPlus>().unwrap().san.to_move(position).unwrap()
}

/// How often each pattern was met, and the sentences that failed.
#[derive(Default)]
struct Tally {
    counts: BTreeMap<&'static str, usize>,
    untrue: Vec<String>,
}

struct Checker {
    stockfish: Stockfish,
    tables: Tables,
    patterns: BTreeMap<&'static str, Regex>,
    tally: Tally,
}

impl Checker {
    fn new() -> Self {
        Self {
            stockfish: Stockfish::start(),
            tables: Tables::default(),
            patterns: BTreeMap::new(),
            tally: Tally::default(),
        }
    }

    /// Checks a `sentence` about the move `san`, which follows `game`.
    fn check(&mut self, checks: &[Check], game: &Game, san: &str, sentence: &str) {
        let (mut before, mut earlier, mut taken_on) = (Chess::default(), Vec::new(), None);
        for &mv in game.moves() {
            let mv = view::uci(mv).parse::<UciMove>().unwrap().to_move(&before).unwrap();
            taken_on = mv.is_capture().then(|| mv.to());
            earlier.push(before.clone());
            before.play_unchecked(mv);
        }
        let mv = read_move(&before, san);
        let is_true = checks.iter().find_map(|&(pattern, is_true)| {
            let regex = self
                .patterns
                .entry(pattern)
                .or_insert_with(|| Regex::new(&format!("^(?:{pattern})$")).unwrap());
            let (words, stockfish) = (regex.captures(sentence)?, &mut self.stockfish);
            *self.tally.counts.entry(pattern).or_default() += 1;
            let after = oracle::after(&before, mv);
            let visits = 1 + earlier.iter().filter(|&position| *position == after).count();
            Some(is_true(&mut Claim {
                before: before.clone(),
                mv,
                after,
                visits,
                taken_on,
                words,
                stockfish,
            }))
        });
        if is_true != Some(true) {
            self.tally.untrue.push(format!("{}: {san}: {sentence}", game.position()));
        }
    }

    /// A sentence that starts with its move.
    fn check_reason(&mut self, game: &Game, sentence: &str) {
        let (san, rest) = sentence.split_once(' ').unwrap();
        self.check(hints::CHECKS, game, san, rest.strip_suffix('.').unwrap());
    }

    fn check_hint(&mut self, game: &Game) {
        self.check_reason(game, &reason::of_hint(game, &think::best_line(game).unwrap()));
    }

    /// Each turning point, and a retry of it with the move that a beginner's level would play.
    fn check_review(&mut self, game: &Game, color: Color) {
        for point in find_points(game, color, &self.tables, drop) {
            let moment = Moment { game: up_to(game, point.ply), played: game.moves()[point.ply] };
            let (game, played) = (&moment.game, view::san(moment.game.position(), moment.played));
            self.check(reviews::TITLES, game, &played, &point.title);
            for sentence in point.text.split_inclusive(". The move") {
                let sentence = sentence.trim_end_matches(" The move").trim();
                self.check(reviews::REASONS, game, &played, sentence);
            }
            let tried = Levels::shipped().pick(game, 900, 1).filter(|&mv| mv != moment.played);
            match moment.judge(tried, &self.tables).unwrap() {
                Ok((_, why)) => self.check_reason(game, &why),
                Err(why) => self.check(
                    reviews::REFUSALS,
                    game,
                    &view::san(game.position(), tried.unwrap()),
                    &why,
                ),
            }
        }
    }
}

fn up_to(game: &Game, ply: usize) -> Game {
    let mut so_far = Game::new(*game.start(), Variant::Standard);
    game.moves()[..ply].iter().for_each(|&mv| so_far.play(mv));
    so_far
}

/// A game between two of the levels that have hints.
fn game(seed: u64) -> Game {
    let mut game = Game::default();
    let levels = [300 + seed % 7 * 100, 300 + seed % 5 * 100];
    while game.outcome().is_none() && game.moves().len() < 160 {
        let level = levels[game.position().turn().index()];
        game.play(Levels::shipped().pick(&game, level as u32, seed).unwrap());
    }
    game
}

/// The seeds of the games: those below `usual`, unless `PLYLAB_SEEDS` has a range such as `100..200`.
fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = env::var("PLYLAB_SEEDS") else { return 0..usual };
    let (start, end) = text.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

/// Two threads share the games, and `look` checks each.
fn tally(
    games: Range<u64>,
    look: impl Fn(&mut Checker, &Game, u64) + Sync,
) -> BTreeMap<&'static str, usize> {
    let half = |first: usize| {
        let mut checker = Checker::new();
        games.clone().skip(first).step_by(2).for_each(|seed| look(&mut checker, &game(seed), seed));
        checker.tally
    };
    let (mut all, other) = thread::scope(|scope| {
        let other = scope.spawn(|| half(1));
        (half(0), other.join().unwrap())
    });
    other
        .counts
        .into_iter()
        .for_each(|(pattern, count)| *all.counts.entry(pattern).or_default() += count);
    all.untrue.extend(other.untrue);
    println!("{:#?}", all.counts);
    assert!(all.untrue.is_empty(), "{:#?}", all.untrue);
    all.counts
}

#[test]
#[ignore = "needs Stockfish"]
fn every_hint_is_true_of_its_position() {
    let counts = tally(seeds(60), |checker, game, _| {
        // From the end, where the mates are, and for both sides.
        (0..game.moves().len())
            .rev()
            .step_by(5)
            .for_each(|ply| checker.check_hint(&up_to(game, ply)));
    });
    assert!(counts.values().sum::<usize>() > 1000 && counts.len() >= 20);
}

#[test]
#[ignore = "needs Stockfish"]
fn every_review_is_true_of_its_game() {
    let counts = tally(seeds(20), |checker, game, seed| {
        checker.check_review(game, Color::ALL[seed as usize / 2 % 2])
    });
    assert!(counts[reviews::TITLES[0].0] > 40);
}

#[test]
#[ignore = "needs Stockfish"]
fn a_false_sentence_is_caught() {
    let mut checker = Checker::new();
    let false_ones = [
        ("d4 d5 h3 Be6 Nf3 c5 Ng5 Nc6", "Nxe6 wins the bishop."),
        ("d4 d5 h3 Be6 Nf3 c5 Ng5 Nc6", "a3 saves your pawn on d4."),
        (
            "e4 e5 Nf3 Nc6 d4 d6 dxe5 dxe5",
            "Qxd8+ is a skewer: it attacks the king on e8, with the bishop on f8 behind it.",
        ),
        ("e4 e5 Nf3 Nc6", "Bb5 threatens to win the knight on c6."),
        ("e4 e5 Bc4 Nc6 Qh5", "Nf6 stops the mate that your opponent threatens."),
        ("e4 e5 Bc4 Nc6 Qh5", "Nf6 is the engine's choice."),
        ("e4 e5 Bc4 Nc6 Qh5", "g6 is the best way out."),
    ];
    for (moves, sentence) in false_ones {
        checker.check_reason(&game_of(moves), sentence);
    }
    checker.check(reviews::TITLES, &game_of("e4 e5"), "Nf3", "2. Nf3 was a mistake");
    assert_eq!(checker.tally.untrue.len(), false_ones.len() + 1, "{:#?}", checker.tally.untrue);
}
