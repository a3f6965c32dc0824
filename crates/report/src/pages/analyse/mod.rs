//! The page of `plylab analyse`: what to work on, and the evidence for it.

mod accuracy;
mod club;
mod faults;
mod golden;
mod groups;
mod lesson;
mod moments;
mod record;
mod repertoire;
mod seats;
mod strength;
mod trend;

use plylab_formats::analyse::{Advice, Evals, Summary};
use plylab_formats::lesson::Person;
use plylab_stats::Mean;

use crate::Result;
use crate::kit::{Figure, Folder, Html, Page, Section, html, number};

use faults::Faults;
use record::Record;
use repertoire::Repertoire;
use seats::Seats;

/// With fewer games than this, the page opens with a warning.
const ENOUGH_GAMES: u64 = 20;

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    match summary.people.first() {
        _ if summary.is_club => club::page(folder, &summary),
        Some(person) => personal_page(folder, &summary, person),
        None => general_page(folder, &summary),
    }
}

/// The page of each member of a club who has games, with its path.
pub(super) fn member_pages(folder: &Folder) -> Result<Vec<(String, Page)>> {
    let summary: Summary = folder.summary()?;
    let members =
        (1..).zip(&summary.people).filter(|(_, person)| summary.is_club && person.games > 0);
    members
        .map(|(number, person)| Ok((person.page(number), personal_page(folder, &summary, person)?)))
        .collect()
}

fn personal_page(folder: &Folder, summary: &Summary, person: &Person) -> Result<Page> {
    let seats = Seats::new(folder)?.only("member", &person.name).held()?;
    let (games, faults, rules) =
        (seats.by_game(), Faults::read(&seats)?, golden::Rules::read(&seats)?);
    let (record, repertoire) = (Record::read(&seats)?, Repertoire::read(&seats)?);
    let member = summary.is_club.then_some(&*person.name);
    let name =
        if summary.is_club { None } else { seats.commonest_name()? }.unwrap_or(person.name.clone());

    let mut advice = lesson::advice(person);
    if advice.is_empty() {
        advice.extend(
            faults
                .advice("a game")
                .take(1)
                .map(|it| html!("The commonest mistake with a plain cause. {}", it)),
        );
    }
    advice.extend(repertoire.advice().into_iter().chain(rules.advice()));
    let rest = match is_advised(summary) {
        true => html!(". {}", lesson::headline(person)),
        false if summary.is_club => html!("."),
        false => marks(summary),
    };
    let class = record.main_time_class();
    let trend = match class {
        Some(class) => trend::section(&seats.only("time_class", class).by_game(), Some(class))?,
        None => trend::section(&games, None)?,
    };
    let page = Page::new(format!("Games of {name}"), answer(&name, person.games, &games, rest)?)
        .warnings(person.doubt())
        .warnings(small_sample(person.games))
        .warnings(warnings(summary));
    let mut page = with_figures(page, person.games, &games, "a game")?;
    let strength = person.strength.as_ref().filter(|_| is_advised(summary));
    if let Some(strength) = strength {
        page = page.figure(super::rated::figure(&strength.by_moves));
    }
    Ok(page
        .section(work(summary, advice, &faults))
        .section(strength.map(|it| strength::section(it, person.is_chosen_by_result)))
        .section(lesson::section(person).filter(|_| !summary.by_engines || is_advised(summary)))
        .section(moments::section(folder, member)?)
        .section(record.section())
        .section(match repertoire.section() {
            None => groups::openings(&seats)?,
            tree => tree,
        })
        .section(accuracy::Accuracy::read(&seats, &games)?.section())
        .section(trend)
        .section(rules.section().filter(|_| is_advised(summary)))
        .section(method(summary)))
}

/// The page about everyone, and that of release 0.1.0 about one player.
fn general_page(folder: &Folder, summary: &Summary) -> Result<Page> {
    let seats = Seats::new(folder)?;
    let (games, faults, rules) =
        (seats.by_game(), Faults::read(&seats)?, golden::Rules::read(&seats)?);
    let accuracy = accuracy::Accuracy::read(&seats, &games)?;
    let is_personal = !summary.players.is_empty();
    let name = if is_personal { seats.commonest_name()? } else { None };
    let per_game = if is_personal { "a game" } else { "a player and game" };

    let advice = faults.advice(per_game).chain(accuracy.advice()).chain(rules.advice()).collect();
    let rest = match faults.commonest() {
        Some(_) if !is_advised(summary) => marks(summary),
        Some(lesson) => html!("; the commonest mistake to work on is <strong>{}</strong>.", lesson),
        None => html!(", with no mistake or blunder."),
    };
    let title = name.as_ref().map_or("Game analysis".into(), |name| format!("Games of {name}"));
    let page = Page::new(
        title,
        answer(name.as_deref().unwrap_or("The players"), summary.games, &games, rest)?,
    )
    .warnings(small_sample(summary.games))
    .warnings(warnings(summary));
    Ok(with_figures(page, summary.games, &games, per_game)?
        .section(work(summary, advice, &faults))
        .section(moments::section(folder, None)?)
        .section(accuracy.section())
        .section(groups::openings(&seats)?)
        .section(trend::section(&games, None)?)
        .section(rules.section().filter(|_| is_advised(summary)))
        .section(if is_personal { None } else { groups::players(&seats)? })
        .section(method(summary)))
}

fn is_advised(summary: &Summary) -> bool {
    summary.advice.map_or(!summary.by_engines, |advice| advice == Advice::Always)
}

/// The first sentence, of which `rest` follows the accuracy.
fn answer(who: &str, played: u64, games: &Seats, rest: Html) -> Result<Html> {
    let accuracy = games.mean("accuracy")?;
    if accuracy.count() == 0 {
        return Ok(html!("There is no move to judge in {}.", number::counted(played, "game")));
    }
    let (games, percent) =
        (number::counted(accuracy.count(), "game"), number::fixed(accuracy.mean(), 0));
    Ok(html!("{} played {} with <strong>{}% accuracy</strong>{}", who, games, percent, rest))
}

fn marks(summary: &Summary) -> Html {
    html!(
        ", {} and {}.",
        number::counted(summary.mistakes, "mistake"),
        number::counted(summary.blunders, "blunder")
    )
}

fn work(summary: &Summary, mut advice: Vec<Html>, faults: &Faults) -> Option<Section> {
    let chart = faults.commonest().map(|_| faults.chart());
    if !is_advised(summary) {
        return chart.map(|chart| Section::new("Mistakes").with(chart));
    }
    let source = match summary.people.len() {
        0 => "from the mistakes in these games",
        1 => "from the winning moves that this player missed",
        _ => "from the winning moves that the club’s members missed",
    };
    advice.extend((summary.puzzles > 0 && !advice.is_empty()).then(|| {
        let puzzles = number::counted(summary.puzzles, "puzzle");
        html!("<strong>Practise.</strong> <code>puzzles.csv</code> holds {} {}.", puzzles, source)
    }));
    (!advice.is_empty()).then(|| Section::new("What to work on").list(advice).with(chart))
}

fn small_sample(games: u64) -> Option<String> {
    (games < ENOUGH_GAMES).then(|| {
        let games = number::counted(games, "game");
        format!(
            "This is a small sample of {games}. Trust the moments below more than the averages."
        )
    })
}

fn warnings(summary: &Summary) -> impl Iterator<Item = String> {
    let games = |count| number::counted(count, "game");
    [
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

fn with_figures(page: Page, played: u64, games: &Seats, per_game: &str) -> Result<Page> {
    Ok(page
        .figure(Figure::new("Games", number::count(played)))
        .figure(figure("Accuracy", &games.mean("accuracy")?, 1, 100.0))
        .figure(figure("Centipawns lost a move", &games.mean("acpl")?, 0, f64::INFINITY))
        .figure(figure(
            &format!("Blunders {per_game}"),
            &games.mean("blunder_rate")?,
            1,
            f64::INFINITY,
        )))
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
        let deepest = summary
            .looks
            .filter(|&looks| looks > 1)
            .map(|looks| 4u64.saturating_pow(u32::from(looks) - 1));
        let again = deepest
            .map(|times| format!(", and up to {times} times as long where a mark was close"));
        html!("Each position was searched by {} at {}{}.", engine, limit, again)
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
