//! A section for each of the seven tests.

use plylab_formats::calibrate::{Control, Summary, Test, Unit};

use super::{charts, words::Writes};
use crate::kit::{Html, Intervals, Render, Section, Table, html, number};

/// What a step of the ladder should be.
const STEP: f64 = 200.0;

/// What the test with this number asks.
pub(super) fn question(number: usize) -> Option<&'static str> {
    let questions = [
        "Does each level lose as much as people of its rating?",
        "Does it choose the moves that people choose?",
        "Does it make their kinds of mistake?",
        "Do its whole games look like theirs?",
        "Does another judge agree?",
        "Would these tests catch an ordinary weak bot?",
        "Does each level beat the one below by about 200 Elo?",
    ];
    questions.get(number.checked_sub(1)?).copied()
}

pub(super) fn section(test: &Test, summary: &Summary) -> Option<Section> {
    let section = Section::new(format!("{}. {}: {}", test.number, test.title, test.status));
    let level = format!("Level {}", summary.focus);
    let table = charts::table(&level, &test.checks);
    let chart = |caption, unit| charts::checks(caption, unit, &test.checks);
    let band = band(summary.focus);
    Some(match test.number {
        1 => section
            .text(
                "The judge scores the person's move and the level's in the same position. A level's \
                 implied rating has to lie within 75 of its name. In the second chart, it is where the \
                 level's line crosses zero.",
            )
            .with(chart("Implied rating", Unit::Elo))
            .with(table)
            .with(charts::excess(&summary.levels))
            .with(charts::implied(&summary.levels))
            .note("The lowest and the highest level have people on one side only, so they have wider intervals and are not tested."),
        2 => section
            .text(html!(
                "The first choice is the move that the level finds likeliest. The sampled move is the one that \
                 it plays, which is drawn by lot so that it varies as people do. Both were compared with {} of \
                 people rated {}, openings and forced moves too.",
                number::counted(summary.data.as_ref()?.focus_moves as u64, "move"),
                band
            ))
            .with(chart("Percent of moves", Unit::Share))
            .with(table)
            .with(predictions(summary)),
        3 => section
            .text(html!("How often the level does each thing, divided by how often people rated {} do it in the same \
             positions. So 1 is a perfect match. None of these was adjusted.", band))
            .with(chart("The level's rate over the people's", Unit::Ratio))
            .with(table)
            .note(
                "A blunder loses 15 points of winning chances or more. A piece is hung, or free, if the exchange \
                 wins at least a minor piece for a pawn. The opening is the first ten moves, and an \
                 endgame has at most six pieces besides kings and pawns. A loss is the mean for one move.",
            ),
        4 => {
            let games @ [people, own] = summary.games.as_ref()?;
            section
                .text(html!(
                    "{} played itself {} times, to the end. Of {} at {}, {} were resigned or \
                     agreed and {} ended on time or were left, so theirs are shorter. A level does neither.",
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
                    "A ply is one move of one side. Mates and stalemates are a share of the games that were \
                     played to the end. A position is won once \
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

fn predictions(summary: &Summary) -> Option<Table> {
    let mut table =
        Table::new(["Level", "People rated", "First choice", "Sampled move", "Moves", "People"]);
    for it in &summary.predictions {
        table.row([
            it.level.render(),
            band(it.level).render(),
            Unit::Share.stacked(it.first_choice),
            Unit::Share.stacked(it.sampled_move),
            number::count(it.moves).render(),
            number::count(it.players as u64).render(),
        ]);
    }
    (!summary.predictions.is_empty()).then_some(table)
}

/// The ratings of the people whom a level stands for.
fn band(level: u32) -> String {
    format!("{} to {}", level.saturating_sub(100), level.saturating_add(99))
}

fn control(section: Section, control: &Control) -> Section {
    let section = section.text(html!(
        "The usual weak bot: the engine at depth {}, with {} random moves, which gives it the \
         people's mean loss over {}. Its mistakes are not human, so it should fail each of tests 2, 3 and 4. This test passes if it does.",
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
    let mut table = Table::new(["Step", "Verdict", "Lead in Elo", "Bounds", "Games", "Level"]);
    for (step, check) in summary.ladder.iter().zip(&test.checks) {
        chart.point(&check.name, step.gap.value, step.gap.ci95, Unit::Elo.text(step.gap.value));
        let is_bounded = check.bounds[1] < f64::MAX;
        table.row([
            check.name.render(),
            check.status.render(),
            Unit::Elo.stacked(Some(step.gap)),
            if is_bounded { Unit::Elo.range(check.bounds).render() } else { "above 0".render() },
            number::count(step.games).render(),
            if step.levels[1] <= summary.measured[1] { "measured" } else { "extrapolated" }
                .render(),
        ]);
    }
    section
        .text(
            "Each level plays the one 200 below it, and its score is given as a lead in Elo: 200 is about \
             three points in four games, and the line marks it. Between measured levels the lead has \
             bounds. An extrapolated level plays fewer games, and only has to be the stronger.",
        )
        .with(chart)
        .with(table)
        .with(shortfall(test, summary))
}

/// Why the measured levels are not simply set further apart, if they are too close.
fn shortfall(test: &Test, summary: &Summary) -> Option<Html> {
    let steps: Vec<_> =
        summary.ladder.iter().filter(|it| it.levels[1] <= summary.measured[1]).collect();
    let lead: f64 = steps.iter().map(|it| it.gap.value).sum();
    let margin = steps.iter().map(|it| it.gap.margin().powi(2)).sum::<f64>().sqrt();
    let needed = steps.len() as f64 * test.checks.first()?.bounds[0];
    let [lowest, highest] = [summary.levels.first()?, summary.levels.last()?].map(|it| it.rating);
    (lead + margin < needed).then(|| {
        html!(
            "<p>The measured steps add up to {} ± {} Elo, and their bounds ask for {}. The levels at the two \
             ends already err like people rated {} and {}. To set them further apart in games would take \
             them away from their names, so test 1 was put first.</p>\n",
            Unit::Elo.text(lead),
            Unit::Elo.text(margin),
            Unit::Elo.text(needed),
            Unit::Elo.estimate(lowest),
            Unit::Elo.estimate(highest)
        )
    })
}
