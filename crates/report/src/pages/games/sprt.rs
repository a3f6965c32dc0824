//! The page of an SPRT.

use plylab_formats::games::{Duel, SprtState, Summary};
use plylab_stats::{Sprt, Verdict};
use serde::Deserialize;

use super::{
    duel_sections, endings_section, figures, gain, game_count, name, parts, players_section,
    warnings,
};
use crate::{
    Result,
    kit::{Colour, Figure, Folder, Html, Lines, Page, Section, Tone, html, number},
};

#[derive(Deserialize)]
struct Point {
    games: f64,
    llr: f64,
}

pub(in crate::pages) fn page(folder: &Folder) -> Result<Page> {
    let summary: &Summary = &folder.summary()?;
    // Read apart, since `Summary` would take a test that it cannot read for none.
    let (test, duel): (SprtState, &Duel) = (folder.summary()?, &folder.summary()?);
    let (sprt, (answer, tone)) = (&test.sprt, answer(summary, duel, test.verdict));
    let llr = format!(
        "LLR {} ({})",
        number::signed(test.llr, 2),
        number::interval([sprt.lower(), sprt.upper()], 2)
    );
    let (state, verdict) = match summary.interrupted {
        true => (", unfinished", "none yet".into()),
        false => ("", verdict_word(test.verdict)),
    };
    let title = format!("SPRT of {} against {}{state}", name(summary, 0), name(summary, 1));
    let mut page = Page::new(title, answer)
        .warnings(warnings(summary.interrupted, &summary.warnings))
        .figure(Figure::new("Verdict", verdict).note(llr).tone(tone));
    page.figures.extend(figures(duel).into_iter().filter(|_| summary.games > 0));
    page.sections.push(path_section(folder, sprt, summary.interrupted)?);
    page.sections.extend(duel_sections(folder, summary, duel)?);
    Ok(page
        .section(endings_section(&summary.endings, summary.games))
        .section(parts::section(&summary.parts, name(summary, 0)))
        .section(players_section(&summary.players)))
}

pub(in crate::pages) fn verdict_word(verdict: Option<Verdict>) -> String {
    verdict.map_or("invalid".into(), |verdict| verdict.to_string())
}

fn answer(summary: &Summary, duel: &Duel, verdict: Option<Verdict>) -> (Html, Tone) {
    let (verdict, tone) = match verdict {
        _ if summary.games == 0 => {
            return (html!("No pair of games has ended yet."), Tone::Neutral);
        }
        _ if summary.interrupted => (html!("is <strong>unfinished</strong>"), Tone::Neutral),
        Some(Verdict::Passed) => (html!("<strong class=good>passed</strong>"), Tone::Good),
        Some(Verdict::Failed) => (html!("<strong class=bad>failed</strong>"), Tone::Bad),
        Some(Verdict::Undecided) => (html!("is <strong>undecided</strong>"), Tone::Neutral),
        None => {
            let answer = html!("The test is <strong class=bad>invalid</strong>: {}.", summary.flaw);
            return (answer, Tone::Bad);
        }
    };
    let (games, new, base) = (game_count(summary.games), name(summary, 0), name(summary, 1));
    let answer = html!(
        "The test {} after {}: {}{} is at {} against {}.",
        verdict,
        games,
        summary.interrupted.then_some("so far, "),
        new,
        gain(duel),
        base
    );
    (answer, tone)
}

fn path_section(folder: &Folder, sprt: &Sprt, is_unfinished: bool) -> Result<Section> {
    let path: Vec<Point> = folder.rows(folder.scan("llr")?)?;
    let bound = |verb: &str, llr: f64| format!("{verb} at {}", number::signed(llr, 2));
    let chart = Lines::new("Log-likelihood ratio", "Games, in the order they started")
        .line("LLR", path.iter().map(|point| (point.games, point.llr)))
        .bound(&bound("passes", sprt.upper()), sprt.upper(), Colour::Green)
        .bound(&bound("fails", sprt.lower()), sprt.lower(), Colour::Red);
    let scale = sprt.scale();
    let title = if is_unfinished { "The path so far" } else { "The path to the verdict" };
    Ok(Section::new(title).with(chart).note(format!(
        "The test weighs a gain of {elo1} {scale} Elo against one of {elo0}. It passes a true gain \
         of {elo0} with probability {}, and fails one of {elo1} with probability {}. Since it stops \
         at a bound, its Elo estimate leans towards its verdict.",
        sprt.alpha(),
        sprt.beta(),
        elo0 = sprt.elo0(),
        elo1 = sprt.elo1()
    )))
}
