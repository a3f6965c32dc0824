//! The pairs that the first of two players lost, each lost game on a board with its scores.

mod game;
mod parting;
mod scores;

use plylab_formats::games::Duel;
use polars::prelude::{Expr, col, len, lit};
use serde::Deserialize;

use self::{
    game::{Game, Row},
    parting::{DECIDED, GAP, Parting},
};
use super::{has_searches, keeps_colours, pair_or_game, points_of};
use crate::{
    Error, Result,
    kit::{Folder, Html, Section, html, number},
    pages::viewer,
};

/// So that the page does not grow with the run.
const SHOWN: u32 = 8;

pub(super) fn section(folder: &Folder, duel: &Duel, names: [&str; 2]) -> Result<Option<Section>> {
    let [lost_both, lost_one, ..] = duel.pentanomial.cells();
    let (noun, lost, size) = match duel.pentanomial.total() {
        0 => ("game", duel.losses, 1),
        _ => ("pair", lost_both + lost_one, 2),
    };
    if lost == 0 {
        return Ok(None);
    }
    let (mut entries, mut most_positions) = (Vec::new(), 0);
    for rows in worst(folder, names[0], size)? {
        let mut games = Html::default();
        for row in rows.iter().filter(|row| row.points_of(names[0]) == 0.0) {
            let game = Game::replay(row, row.color_of(names[0])).map_err(|cause| {
                let cause = format!("game {} cannot be replayed: {cause}", row.game);
                Error::Unreadable { path: folder.path("games.parquet"), cause }
            })?;
            most_positions = most_positions.max(game.positions.len());
            games.push(lost_game(row, &game, names));
        }
        let open = entries.is_empty().then_some(" open");
        let title = title(&rows, names[0]);
        entries.push(html!("<details{}><summary>{}</summary>{}</details>\n", open, title, games));
    }
    let order = if size == 2 { "those lost twice first, and then in order" } else { "the first" };
    let cut = (lost > SHOWN.into()).then(|| format!(" Here are {SHOWN}: {order}."));
    let colours = keeps_colours(folder).then_some(" It had White in every game.");
    let section = Section::new(format!("The {noun}s lost"))
        .text(html!("{} lost {}.{}{}", names[0], number::counted(lost, noun), colours, cut))
        .with(viewer::definitions(most_positions))
        .with(entries)
        .note(format!(
            "Click a graph or the arrows under it, and then the arrow keys step through the game. \
             Scores are in pawns, all from the side of {0}. They part at the first move of {0} after \
             which every score of {1} is {2} or more below the score for that move, with all leads \
             beyond {3} taken as {3}. Two different engines may also part because their scales do.",
            names[0],
            names[1],
            GAP / 100,
            DECIDED / 100
        ));
    Ok(Some(section))
}

/// The games of the lost pairs that are shown, or of the lost games if `size` is 1.
fn worst(folder: &Folder, player: &str, size: u32) -> Result<Vec<Vec<Row>>> {
    #[derive(Deserialize)]
    struct Lost {
        pair_or_game: u64,
    }
    let query = (folder.scan("games")?)
        .select([pair_or_game(), points_of(player).alias("points")])
        .group_by([col("pair_or_game")])
        .agg([col("points").mean(), len().alias("games")])
        .filter(col("points").lt(lit(0.5)).and(col("games").eq(lit(size))))
        .sort(["points", "pair_or_game"], Default::default())
        .limit(SHOWN);
    let lost: Vec<Lost> = folder.rows(query)?;

    // By `game`, whose bounds in the table spare reading most of it.
    let numbers = lost.iter().map(|lost| lost.pair_or_game as i64 * i64::from(size));
    let is_among =
        |last: i64| col("game").gt(lit(last - i64::from(size))).and(col("game").lt_eq(lit(last)));
    let Some(is_shown) = numbers.map(is_among).reduce(Expr::or) else { return Ok(Vec::new()) };
    let names = ["game", "white", "white_score", "reason", "fen", "book_moves", "moves"];
    let scores = has_searches(folder)?.then_some("scores");
    let columns = names.into_iter().chain(scores).map(col).chain([pair_or_game()]);
    let query = folder.scan("games")?.filter(is_shown).select(columns.collect::<Vec<_>>());
    let mut rows: Vec<Row> = folder.rows(query.sort(["game"], Default::default()))?;
    let take =
        |lost: &Lost| rows.extract_if(.., |it| it.pair_or_game == lost.pair_or_game).collect();
    Ok(lost.iter().map(take).collect())
}

/// `Pair 12: lost with White, drew with Black`.
fn title(rows: &[Row], player: &str) -> String {
    let result = |row: &Row| {
        let verb = if row.points_of(player) == 0.0 { "lost" } else { "drew" };
        format!("{verb} with {}", row.color_of(player).pick("White", "Black"))
    };
    let noun = if rows.len() == 1 { "Game" } else { "Pair" };
    let results: Vec<String> = rows.iter().map(result).collect();
    format!("{noun} {}: {}", rows.first().map_or(0, |row| row.pair_or_game), results.join(", "))
}

fn lost_game(row: &Row, game: &Game, names @ [loser, winner]: [&str; 2]) -> Html {
    let parting = Parting::find(&game.scores, game.first_moves()[0]);
    let exchange = |ply: usize| {
        html!(
            "<strong>{}</strong>, which {} scored {}; {} answered {} at {}.",
            game.moves[ply],
            loser,
            game.score_text(ply),
            winner,
            game.moves[ply + 1],
            game.score_text(ply + 1)
        )
    };
    let (finding, shown) = match parting {
        Parting::At(ply) => (html!("The scores parted at {}", exchange(ply)), ply + 1),
        Parting::Widest(ply) => (
            html!("The scores never parted for good. They came nearest to it at {}", exchange(ply)),
            ply + 1,
        ),
        Parting::Never => (html!("The scores never parted."), game.moves.len()),
        Parting::Unknown => (why_unknown(row, game, names), game.moves.len()),
    };
    let viewer = scores::viewer(game, names, shown, matches!(parting, Parting::At(_)));
    html!("<p><strong>Game {}.</strong> {}. {}</p>\n{}", row.game, row.reason, finding, viewer)
}

fn why_unknown(row: &Row, game: &Game, names: [&str; 2]) -> Html {
    let is_silent = |first: usize| {
        first < game.scores.len() && game.scores[first..].iter().step_by(2).all(Option::is_none)
    };
    match game.first_moves().map(is_silent) {
        _ if row.scores.is_none() => {
            html!("This run is from an earlier release, so its scores are in games.pgn alone.")
        }
        [true, true] => html!("Neither player gave a score."),
        [true, false] => html!("{} gave no score, so there are none to compare.", names[0]),
        [false, true] => html!("{} gave no score, so there are none to compare.", names[1]),
        [false, false] => html!("It has too few scores to compare."),
    }
}
