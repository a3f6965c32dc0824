//! The page of an SPRT.

use plylab_stats::{Model, Sprt};
use serde::Deserialize;

use super::{Duel, Played, openings_section};
use crate::{
    Result,
    kit::{Colour, Figure, Folder, Html, Lines, Page, Section, Tone, html, number},
};

#[derive(Deserialize)]
struct Summary {
    #[serde(flatten)]
    played: Played,
    #[serde(flatten)]
    duel: Duel,
    sprt: Sprt,
    llr: f64,
    verdict: String,
    flaw: Option<String>,
}

#[derive(Deserialize)]
struct Point {
    games: f64,
    llr: f64,
}

pub(in crate::pages) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let Summary { played, duel, sprt, .. } = &summary;
    let (answer, tone) = answer(&summary);
    let llr = format!(
        "LLR {} ({})",
        number::signed(summary.llr, 2),
        number::interval([sprt.lower(), sprt.upper()], 2)
    );
    let title = format!("SPRT of {} against {}", played.name(0), played.name(1));
    let mut page = Page::new(title, answer)
        .warnings(played.warnings())
        .figure(Figure::new("Verdict", &summary.verdict).note(llr).tone(tone));
    page.figures.extend(duel.figures().into_iter().filter(|_| played.games > 0));
    Ok(page
        .section(path_section(folder, sprt)?)
        .section(duel.pairs_section(played.name(0)))
        .section(played.endings_section())
        .section(openings_section(folder, Some(played.name(0)))?)
        .section(played.parts_section())
        .section(Section::new("Players").with(played.players_table())))
}

fn answer(summary: &Summary) -> (Html, Tone) {
    let Summary { played, duel, .. } = summary;
    let (verdict, tone) = match summary.verdict.as_str() {
        _ if played.games == 0 => return (html!("No pair of games has ended yet."), Tone::Neutral),
        "passed" => (html!("<strong class=good>passed</strong>"), Tone::Good),
        "failed" => (html!("<strong class=bad>failed</strong>"), Tone::Bad),
        "undecided" => (html!("is <strong>undecided</strong>"), Tone::Neutral),
        _ => {
            let answer = html!("The test is <strong class=bad>invalid</strong>: {}.", summary.flaw);
            return (answer, Tone::Bad);
        }
    };
    let (games, new, base) = (played.game_count(), played.name(0), played.name(1));
    let answer = html!(
        "The test {} after {}: {} is at {} against {}.",
        verdict,
        games,
        new,
        duel.gain(),
        base
    );
    (answer, tone)
}

fn path_section(folder: &Folder, sprt: &Sprt) -> Result<Section> {
    let path: Vec<Point> = folder.rows(folder.scan("llr")?)?;
    let bound = |verb: &str, llr: f64| format!("{verb} at {}", number::signed(llr, 2));
    let chart = Lines::new("Log-likelihood ratio", "Games, in the order they started")
        .line("LLR", path.iter().map(|point| (point.games, point.llr)))
        .bound(&bound("passes", sprt.upper()), sprt.upper(), Colour::Green)
        .bound(&bound("fails", sprt.lower()), sprt.lower(), Colour::Red);
    let scale = if sprt.model() == Model::Normalized { "normalized" } else { "logistic" };
    Ok(Section::new("The path to the verdict").with(chart).note(format!(
        "The test weighs a gain of {elo1} {scale} Elo against one of {elo0}. It passes a true gain \
         of {elo0} with probability {}, and fails one of {elo1} with probability {}. Since it stops \
         at a bound, its Elo estimate leans towards its verdict.",
        sprt.alpha(),
        sprt.beta(),
        elo0 = sprt.elo0(),
        elo1 = sprt.elo1()
    )))
}
