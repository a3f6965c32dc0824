//! The lines that scripts parse, in the words of cutechess-cli and fastchess.

use plylab_arena::{Contest, Duel, End, GameRecord, Summary};
use plylab_rules::Color;
use plylab_stats::{Outcome, Sprt, Trinomial, Verdict};

use super::script::{Dialect, Style};

/// Says how the command line was read, where the two programs would differ.
pub(super) fn preamble(dialect: Dialect, contest: &Contest) -> String {
    let name = if dialect == Dialect::Cutechess { "cutechess-cli" } else { "fastchess" };
    let games = contest.games.map_or("any number of".to_owned(), |games| games.to_string());
    let openings = &contest.conditions.openings;
    let mut text = format!(
        "Flags read as {name}'s: {games} games a pairing, {} openings played {}, seed {}",
        if openings.book.is_some() { "the book's" } else { "generated" },
        if contest.no_pairs { "once" } else { "twice" },
        contest.conditions.seed
    );
    if let Some(sprt) = &contest.sprt {
        let scale = sprt.scale();
        text += &format!("\nSPRT bounds are {scale} Elo: [{}, {}]", sprt.elo0(), sprt.elo1());
        if dialect == Dialect::Cutechess {
            text += "\nFor a fastchess script, use `plylab fastchess`";
        }
    }
    text
}

pub(super) fn finished_game(record: &GameRecord, [white, black]: [&str; 2]) -> String {
    let result = plylab_pgn::GameResult::from_winner(record.winner()).as_str();
    let loser: Option<Color> = record.winner().map(|winner| !winner);
    let reason = match (record.end, loser) {
        (End::TimeForfeit, Some(loser)) => format!("{loser} loses on time"),
        (End::TimeForfeit, None) => "Draw by timeout vs insufficient material".to_owned(),
        (End::NoAnswer, Some(loser)) => format!("{loser}'s connection stalls"),
        (End::Crash, Some(loser)) => format!("{loser} disconnects"),
        (End::IllegalMove, Some(loser)) => format!("{loser} makes an illegal move"),
        _ => record.reason.clone(),
    };
    format!("Finished game {} ({white} vs {black}): {result} {{{reason}}}", record.number)
}

pub(super) fn score([first, second]: [&str; 2], games: &Trinomial) -> String {
    let [wins, losses, draws] =
        [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|o| games.count(o));
    let total = games.total();
    let score = (wins as f64 + draws as f64 / 2.0) / total.max(1) as f64;
    format!("Score of {first} vs {second}: {wins} - {losses} - {draws}  [{score:.3}] {total}")
}

/// The block of each rating interval. `verdict` is the test's, once the run has ended.
pub(super) fn ratings(
    style: &Style,
    [first, second]: [&str; 2],
    duel: &Duel,
    test: Option<(&Sprt, f64, Verdict)>,
) -> String {
    let Duel { wins, losses, draws, estimate, pentanomial, .. } = duel;
    let games = duel.games();
    let (elo, margin, los) = (estimate.elo, estimate.elo_margin(), 100.0 * estimate.los);
    let drawn = 100.0 * *draws as f64 / games.max(1) as f64;
    let mut lines = vec![format!(
        "Elo difference: {elo:.1} +/- {margin:.1}, LOS: {los:.1} %, DrawRatio: {drawn:.1} %"
    )];
    if style.format == Dialect::Fastchess {
        let (nelo, nelo_margin) = (estimate.nelo, estimate.nelo_margin());
        let (points, percent) = (*wins as f64 + *draws as f64 / 2.0, 100.0 * estimate.score);
        lines.push(format!(
            "Results of {first} vs {second}:\n\
             Elo: {elo:.2} +/- {margin:.2}, nElo: {nelo:.2} +/- {nelo_margin:.2}\n\
             Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, \
             Points: {points:.1} ({percent:.2} %)"
        ));
    }
    if style.pentanomial && pentanomial.total() > 0 {
        lines.push(format!("Ptnml(0-2): {:?}", pentanomial.cells()));
    }
    if let Some((sprt, llr, verdict)) = test {
        let (lower, upper) = (sprt.lower(), sprt.upper());
        let way = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
        if style.format == Dialect::Fastchess {
            let (elo0, elo1) = (sprt.elo0(), sprt.elo1());
            lines.push(format!(
                "LLR: {llr:.2} ({way:.1}%) ({lower:.2}, {upper:.2}) [{elo0:.2}, {elo1:.2}]"
            ));
        }
        let accepted = match verdict {
            Verdict::Passed => " - H1 was accepted",
            Verdict::Failed => " - H0 was accepted",
            Verdict::Undecided => "",
        };
        lines.push(format!(
            "SPRT: llr {llr:.2} ({way:.1}%), lbound {lower:.2}, ubound {upper:.2}{accepted}"
        ));
    }
    lines.join("\n")
}

/// The last lines, with the ratings unless they have just been told.
pub(super) fn ending(style: &Style, summary: &Summary, is_told: bool) -> String {
    let mut lines = Vec::new();
    match (&summary.duel, &summary.ratings) {
        (Some(duel), _) if summary.games > 0 && !is_told => {
            let names = [0, 1].map(|place| summary.players[place].name.as_str());
            let test = summary.test.as_ref();
            // An unsound test accepts nothing, whatever its LLR.
            let test =
                test.map(|test| (&test.sprt, test.llr, test.verdict.unwrap_or(Verdict::Undecided)));
            lines.push(score(names, &Trinomial::new([duel.losses, duel.draws, duel.wins])));
            lines.push(ratings(style, names, duel, test));
        }
        (None, Some(list)) => lines.push(plylab_jobs::rating_list(list)),
        _ => {}
    }
    if let (Some(_), Some(flaw)) = (&summary.test, &summary.flaw) {
        lines.push(format!("The SPRT is invalid: {flaw}"));
    }
    if !summary.interrupted {
        lines.push("Finished match".to_owned());
    }
    lines.join("\n")
}
