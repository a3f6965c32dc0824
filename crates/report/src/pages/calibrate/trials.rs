//! A section for each of the seven tests.

use plylab_formats::calibrate::{Control, Summary, Test, Unit};

use super::{charts, words::Writes};
use crate::kit::{Intervals, Render, Section, Table, html, number};

/// What a step of the ladder should be.
const STEP: f64 = 200.0;

pub(super) fn section(test: &Test, summary: &Summary) -> Option<Section> {
    let section = Section::new(format!("{}. {}: {}", test.number, test.title, test.status));
    let level = format!("Level {}", summary.focus);
    let table = charts::table(&level, &test.checks);
    let chart = |caption, unit| charts::checks(caption, unit, &test.checks);
    let band =
        format!("{} to {}", summary.focus.saturating_sub(100), summary.focus.saturating_add(99));
    Some(match test.number {
        1 => section
            .text(
                "The judge scores the person's move and the level's in the same position. A level's \
                 implied rating is that of the people who lose as much as it does. This is an \
                 equivalence test: the whole interval has to lie within 75 of the level's name.",
            )
            .with(chart("Implied rating", Unit::Elo))
            .with(table)
            .with(charts::excess(&summary.levels))
            .with(charts::implied(&summary.levels))
            .note("The lowest and the highest level have people on one side only, and so wider intervals."),
        2 => section
            .text(html!(
                "How often the move is the person's, over all {} at {}, openings and forced moves too.",
                number::counted(summary.data.as_ref()?.focus_moves as u64, "held-out move"),
                band
            ))
            .with(chart("Percent of moves", Unit::Share))
            .with(table),
        3 => section
            .text(html!("Rates that nothing was tuned to, in the positions of people rated {}.", band))
            .with(chart("The level's rate over the people's", Unit::Ratio))
            .with(table)
            .note(
                "A blunder loses 15 points of Win% or more. A piece is hung, or free, if the exchange \
                 wins at least a minor piece for a pawn. The opening is the first ten moves, and an \
                 endgame has at most six pieces besides kings and pawns. Loss is in Win% a move.",
            ),
        4 => {
            let games @ [people, own] = summary.games.as_ref()?;
            section
                .text(html!(
                    "{} played itself {} times, to the end. Of {} at {}, {} were resigned or \
                     agreed and {} ended on time or were left, so theirs are shorter and have fewer mates.",
                    level,
                    number::count(own.games as u64),
                    number::counted(people.games as u64, "human game"),
                    band,
                    Unit::Share.estimate(people.given_up),
                    Unit::Share.estimate(people.cut_short)
                ))
                .with(charts::lengths(games, &level))
                .with(chart("The level's share less the people's, in points", Unit::Difference))
                .with(table)
                .note(
                    "Stalemates are a share of the games that were played out. A position is won once \
                     a side has led by five pawns for four plies; games lost on time do not count.",
                )
        }
        5 => section
            .text(html!(
                "How far the implied rating moves when the same moves are judged by {}.",
                summary.data.as_ref()?.judges.last()
            ))
            .with(chart("Change in the implied rating", Unit::Elo))
            .with(table)
            .with(charts::implied(&summary.second_opinions)),
        6 => control(section, summary.control.as_ref()?),
        7 => ladder(section, test, summary),
        _ => section.with(table),
    })
}

fn control(section: Section, control: &Control) -> Section {
    let section = section.text(html!(
        "The usual weak bot: the engine at depth {}, with {} random moves, which gives it the \
         people's mean loss over {}. The tests have teeth only if it fails each of 2, 3 and 4.",
        control.depth,
        number::percent(control.random_share, 1),
        number::counted(control.moves as u64, "move")
    ));
    let rates = control.tests.iter().find(|test| test.number == 3);
    let chart = rates
        .map(|it| charts::checks("The control's rate over the people's", Unit::Ratio, &it.checks));
    control.tests.iter().fold(section.with(chart), |section, test| {
        let label = format!("{}. {}: the control {}", test.number, test.title, test.status);
        section.folded(&label, charts::table("Control", &test.checks))
    })
}

fn ladder(section: Section, test: &Test, summary: &Summary) -> Section {
    let mut chart = Intervals::new("Each level's lead over the one 200 below, with 95% intervals");
    chart.baseline(STEP);
    let mut table = Table::new(["Step", "Verdict", "Gap", "Bounds", "Games", "SPRT", "Level"]);
    for (step, check) in summary.ladder.iter().zip(&test.checks) {
        chart.point(&check.name, step.gap.value, step.gap.ci95, Unit::Elo.text(step.gap.value));
        let is_bounded = check.bounds[1] < f64::MAX;
        table.row([
            check.name.render(),
            check.status.render(),
            Unit::Elo.stacked(Some(step.gap)),
            if is_bounded { Unit::Elo.range(check.bounds).render() } else { number::NONE.render() },
            number::count(step.games).render(),
            html!("{} after {}", step.verdict.to_string(), step.sprt_games),
            if step.levels[1] <= summary.measured[1] { "measured" } else { "extrapolated" }
                .render(),
        ]);
    }
    section
        .text(
            "Each level plays the one 200 below it, and has to pass an SPRT of 0 against 30 Elo at \
             5% error rates. The games go on past its verdict, to measure the gap. The line is at 200.",
        )
        .with(chart)
        .with(table)
}
