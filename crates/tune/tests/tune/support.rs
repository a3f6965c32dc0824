use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use plylab_formats::{Event, Watch};
use plylab_rules::{Bitboard, Color, Position, Role, San, Square};
use plylab_stats::Rng;
use plylab_tune::{Error, Settings, Summary};
use tempfile::TempDir;

/// In centipawns, and far from a beginner's values.
pub(crate) const MATERIAL: [f64; 5] = [100.0, 250.0, 380.0, 560.0, 800.0];
pub(crate) const SCALE: f64 = 0.004;

/// What a piece gains for each file further from the a-file, on top of its material.
pub(crate) const PER_FILE: f64 = 8.0;

pub(crate) fn square_value(square: usize) -> f64 {
    PER_FILE * ((square % 8) as f64 - 3.5)
}

/// White's lead in centipawns.
pub(crate) fn evaluate(position: &Position, material: [f64; 5], with_squares: bool) -> f64 {
    let pieces = position
        .occupied()
        .into_iter()
        .filter_map(|square| Some((square, position.piece_at(square)?)));
    let values = pieces.map(|(square, piece)| {
        let placed = if with_squares { square_value(square.index()) } else { 0.0 };
        piece.color.pick(1.0, -1.0) * (material.get(piece.role.index()).unwrap_or(&0.0) + placed)
    });
    values.sum()
}

/// A result whose mean is the sigmoid of `centipawns`, for a uniform `luck`.
pub(crate) fn result(centipawns: f64, luck: f64) -> &'static str {
    let score = 1.0 / (1.0 + (-SCALE * centipawns).exp());
    let half_draws = 0.3 * score.min(1.0 - score);
    match luck {
        _ if luck < score - half_draws => "1-0",
        _ if luck < score + half_draws => "1/2-1/2",
        _ => "0-1",
    }
}

/// Both sides' pieces: much the same, with each kind sometimes one up or one down.
pub(crate) fn armies(rng: &mut Rng) -> Vec<char> {
    let mut letters = vec!['K', 'k'];
    for (role, most, odd) in [
        (Role::Pawn, 5, 0.9),
        (Role::Knight, 2, 0.4),
        (Role::Bishop, 2, 0.4),
        (Role::Rook, 2, 0.4),
        (Role::Queen, 2, 0.3),
    ] {
        let [white, black] = Color::ALL.map(|color| role.of(color).letter());
        letters.extend([white, black].repeat(rng.index(most)));
        if rng.chance(odd) {
            let extra = if role == Role::Pawn { 1 + rng.index(3) } else { 1 };
            letters.extend([*rng.choose(&[white, black]).unwrap()].repeat(extra));
        }
    }
    letters
}

/// Those pieces on random squares.
pub(crate) fn scatter(letters: &[char], rng: &mut Rng) -> Position {
    loop {
        let mut board = ['1'; 64];
        for &letter in letters {
            let allowed = if letter.eq_ignore_ascii_case(&'p') {
                !Bitboard::BACK_RANKS
            } else {
                Bitboard::FULL
            };
            let mut squares = std::iter::repeat_with(|| rng.index(64));
            let square = squares.find(|&square| {
                board[square] == '1' && allowed.contains(Square::from_index(square))
            });
            board[square.unwrap()] = letter;
        }
        let ranks: Vec<String> = board.chunks(8).map(String::from_iter).collect();
        if let Ok(position) =
            format!("{} {} - - 0 20", ranks.join("/"), rng.choose(&['w', 'b']).unwrap()).parse()
        {
            return position;
        }
    }
}

/// Labelled lines, `per_game` from each game, which share their material and their luck.
pub(crate) fn lines(games: u64, per_game: usize, with_squares: bool, seed: u64) -> String {
    let mut text = String::new();
    for game in 0..games {
        let mut rng = Rng::stream(seed, game);
        let (letters, luck) = (armies(&mut rng), rng.unit());
        for _ in 0..per_game {
            let position = scatter(&letters, &mut rng);
            let result = result(evaluate(&position, MATERIAL, with_squares), luck);
            text += &format!("{position} c9 \"{result}\"; game {game};\n");
        }
    }
    text
}

/// A game of a few quiet moves from `start`, with the same comment after each.
pub(crate) fn pgn(
    tags: &str,
    start: Position,
    comment: impl Fn(Color) -> String,
    result: &str,
    rng: &mut Rng,
) -> String {
    let (mut text, mut position) =
        (format!("{tags}[Result \"{result}\"]\n[FEN \"{start}\"]\n\n"), start);
    for _ in 0..4 {
        let mut moves = position.legal_moves();
        moves.retain(|&mut mv| !position.is_noisy(mv) && position.after(mv).count_moves() > 0);
        let Some(&mv) = rng.choose(&moves) else { break };
        text += &format!("{} {} ", San::with_suffix(&position, mv), comment(position.turn()));
        position.play(mv);
    }
    text + result + "\n\n"
}

pub(crate) fn settings(terms: &[&str], change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    settings.terms = terms.iter().map(|&term| term.to_owned()).collect();
    change(&mut settings);
    settings
}

pub(crate) struct Tuned {
    pub(crate) summary: Summary,
    pub(crate) warnings: Vec<String>,
    folder: TempDir,
}

impl Tuned {
    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("run").join(file)
    }

    pub(crate) fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }
}

pub(crate) fn try_tune(input: &str, settings: &Settings, is_stopped: bool) -> Result<Tuned, Error> {
    let (folder, warnings) = (TempDir::new().unwrap(), Mutex::new(Vec::new()));
    let path = folder.path().join("input");
    std::fs::write(&path, input).unwrap();
    let watch = Watch::new(|event| {
        if let Event::Warning { text } = event {
            warnings.lock().unwrap().push(text);
        }
    });
    let watch = watch.with_flag(AtomicBool::new(is_stopped));
    let summary = settings.run(&[path], &folder.path().join("run"), &watch)?;
    drop(watch);
    Ok(Tuned { summary, warnings: warnings.into_inner().unwrap(), folder })
}

pub(crate) fn tune(input: &str, settings: &Settings) -> Tuned {
    try_tune(input, settings, false).unwrap()
}
