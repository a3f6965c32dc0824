//! The page of `plylab analyse`: what to work on, and the evidence for it.

mod accuracy;
mod faults;
mod golden;
mod groups;
mod moments;
mod seats;
mod trend;

use plylab_formats::analyse::{Advice, Evals, Summary};
use plylab_stats::Mean;

use crate::Result;
use crate::kit::{Figure, Folder, Html, Page, Section, html, number};

use seats::Seats;

/// With fewer games than this, the page opens with a warning.
const ENOUGH_GAMES: u64 = 20;

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let seats = Seats::new(folder)?;
    let games = seats.by_game()?;
    let overall = games.mean("accuracy")?;
    let faults = faults::Faults::read(&seats)?;
    let accuracy = accuracy::Accuracy::read(&seats, &games)?;
    let rules = golden::Rules::read(&seats)?;
    let is_personal = !summary.players.is_empty();
    let name = if is_personal { seats.commonest_name()? } else { None };
    let per_game = if is_personal { "a game" } else { "a player and game" };

    let advice: Vec<Html> =
        faults.advice(per_game).chain(accuracy.advice()).chain(rules.advice()).collect();
    let puzzles = (summary.puzzles > 0).then(|| {
        let puzzles = number::counted(summary.puzzles, "puzzle");
        html!("<strong>Practise.</strong> <code>puzzles.csv</code> holds {} from the mistakes in these games.", puzzles)
    });
    let work = if is_advised(&summary) {
        let list = advice.iter().cloned().chain(puzzles);
        (!advice.is_empty())
            .then(|| Section::new("What to work on").list(list).with(faults.chart()))
    } else {
        faults.commonest().map(|_| Section::new("Mistakes").with(faults.chart()))
    };
    let title = name.as_ref().map_or("Game analysis".into(), |name| format!("Games of {name}"));
    Ok(Page::new(title, answer(&summary, name.as_deref(), &overall, &faults))
        .warnings(warnings(&summary))
        .figure(Figure::new("Games", number::count(summary.games)))
        .figure(figure("Accuracy", &overall, 1, 100.0))
        .figure(figure("Centipawns lost a move", &games.mean("acpl")?, 0, f64::INFINITY))
        .figure(figure(
            &format!("Blunders {per_game}"),
            &games.mean("blunder_rate")?,
            1,
            f64::INFINITY,
        ))
        .section(work)
        .section(moments::section(folder)?)
        .section(accuracy.section())
        .section(groups::openings(&seats)?)
        .section(trend::section(&games)?)
        .section(rules.section().filter(|_| is_advised(&summary)))
        .section(if is_personal { None } else { groups::players(&seats)? })
        .section(method(&summary)))
}

fn is_advised(summary: &Summary) -> bool {
    summary.advice.map_or(!summary.by_engines, |advice| advice == Advice::Always)
}

fn answer(summary: &Summary, name: Option<&str>, accuracy: &Mean, faults: &faults::Faults) -> Html {
    let games = number::counted(summary.games - summary.games_without_evals, "game");
    if accuracy.count() == 0 {
        return html!("There is no move to judge in {}.", games);
    }
    let (who, percent) = (name.unwrap_or("The players"), number::fixed(accuracy.mean(), 0));
    let lesson = match faults.commonest() {
        Some(_) if !is_advised(summary) => html!(
            ", {} and {}",
            number::counted(summary.mistakes, "mistake"),
            number::counted(summary.blunders, "blunder")
        ),
        Some(lesson) => html!("; the first thing to work on is <strong>{}</strong>", lesson),
        None => html!(", with no mistake or blunder"),
    };
    html!("{} played {} with <strong>{}% accuracy</strong>{}.", who, games, percent, lesson)
}

fn warnings(summary: &Summary) -> impl Iterator<Item = String> {
    let games = |count| number::counted(count, "game");
    [
        (summary.games < ENOUGH_GAMES).then(|| {
            format!(
                "This is a small sample of {}. Trust the moments below more than the averages.",
                games(summary.games)
            )
        }),
        (summary.counts.skipped > 0).then(|| {
            format!(
                "{} could not be read; plylab pgn check says why.",
                games(summary.counts.skipped)
            )
        }),
        (summary.games_without_evals > 0).then(|| {
            format!(
                "{} without evaluations could not be judged.",
                games(summary.games_without_evals)
            )
        }),
    ]
    .into_iter()
    .flatten()
}

fn figure(label: &str, mean: &Mean, decimals: usize, most: f64) -> Figure {
    let value =
        if mean.count() == 0 { number::NONE.into() } else { number::fixed(mean.mean(), decimals) };
    let interval = mean.estimate().map(|estimate| estimate.ci95.map(|end| end.clamp(0.0, most)));
    Figure::new(label, value)
        .note(interval.map(|ends| format!("95%: {}", number::interval(ends, decimals))))
}

fn method(summary: &Summary) -> Section {
    let (engine, limit) = (&summary.engine, summary.limit.to_string());
    let source = if summary.evals == Evals::Embedded {
        html!(
            "The evaluations are the games’ own; {} at {} found the better moves and the puzzles.",
            engine,
            limit
        )
    } else {
        html!("Each position was searched by {} at {}.", engine, limit)
    };
    let caution = (summary.by_engines && summary.evals != Evals::Embedded).then_some(
        " The players are engines: if they are stronger than that, a mistake may be the judge’s own.",
    );
    Section::new("How this was measured").note(html!("{}{}", source, caution)).note(
        "The measures are Lichess’s. A move that costs 5, 10 or 15 points of winning chances is an inaccuracy, \
         a mistake or a blunder. Accuracy runs from 0 to 100; that of a whole game weighs its worst moves \
         heavily, so it is lower than the average of its moves. Intervals are 95% intervals over games.",
    )
}
