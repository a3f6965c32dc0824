//! A calibration's page: the verdict, each test with its chart, the data, and the limits.

mod charts;
mod player;
mod trials;
mod uses;
mod words;

use plylab_formats::calibrate::{Check, Data, Implied, Performance, Status, Summary, Unit};

use self::words::{Writes, reasons};
use crate::{
    Result,
    kit::{Figure, Folder, Html, Page, Render, Section, Table, Tone, html, number},
};

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    if let Some(portrait) = &summary.player {
        return Ok(player::page(portrait).warnings(&summary.warnings));
    }
    let mut page = match summary.tests.is_empty() {
        true => Page::new("On the human scale", answer(&summary)),
        false => Page::new("Do the levels err like people?", answer(&summary)).preface(html!(
            "A <strong>level</strong> is a bot that is named after a rating. Level {0} should make the \
             mistakes that people rated {0} make in {1}, and as often. This report checks that.",
            summary.focus,
            summary.pool
        )),
    }
    .warnings(&summary.warnings);
    let tested = summary.tests.iter().filter(|test| test.number == 1).flat_map(|test| &test.checks);
    for check in tested {
        let Some(rating) = check.value else { continue };
        let tone = match check.status {
            Status::Passed => Tone::Good,
            Status::Failed => Tone::Bad,
            _ => Tone::Neutral,
        };
        let figure = Figure::new(&check.name, Unit::Elo.text(rating.value));
        page = page.figure(figure.note(Unit::Elo.range(rating.ci95)).tone(tone));
    }
    page = page.section(verdicts(&summary)).section(terms(&summary));
    for test in summary.tests.iter().filter(|test| test.status != Status::NotMeasured) {
        page = page.section(trials::section(test, &summary));
    }
    Ok(page
        .section(uses::readings(&summary))
        .section(uses::findings(&summary))
        .section(extrapolated(&summary))
        .section(engines(&summary))
        .section(summary.performance.as_ref().map(performance))
        .section(summary.data.as_ref().map(|data| sources(data, &summary.pool)))
        .section(limits(&summary)))
}

fn rated(implied: &Implied, pool: &str) -> Html {
    match implied.rating {
        Some(rating) if implied.is_extrapolated => html!(
            "{} is <strong>beyond the data</strong>: it errs {} than the {} players that it was compared \
             with, and a line drawn on past them gives a guess of {} ({})",
            implied.name,
            if implied.bands.first().is_some_and(|&(lowest, _)| rating.value < lowest.into()) {
                "more"
            } else {
                "less"
            },
            pool,
            Unit::Elo.text(rating.value),
            Unit::Elo.range(rating.ci95)
        ),
        Some(rating) => html!(
            "{} errs like {} players rated <strong>{}</strong> ({})",
            implied.name,
            pool,
            Unit::Elo.text(rating.value),
            Unit::Elo.range(rating.ci95)
        ),
        None => html!("{} met too few players to be rated", implied.name),
    }
}

fn answer(summary: &Summary) -> Html {
    let mut sentences = Vec::new();
    let focus = format!("Level {}", summary.focus);
    if let Some(level) = summary.levels.iter().find(|level| level.name == focus) {
        sentences
            .push(html!("{}; not tested in games against people.", rated(level, &summary.pool)));
    }
    if summary.tests.is_empty() {
        sentences.extend(summary.engines.iter().map(|it| html!("{}.", rated(it, &summary.pool))));
    } else {
        let statuses = [Status::Passed, Status::Failed, Status::Undecided, Status::NotMeasured];
        let counts = statuses.into_iter().filter_map(|status| {
            let count = summary.tests.iter().filter(|test| test.status == status).count();
            (count > 0).then(|| format!("{count} {status}"))
        });
        let counts = counts.collect::<Vec<_>>().join(", ");
        let lacking =
            summary.data.is_none().then_some(" Without people's games, no rating is measured.");
        sentences.push(html!(
            "Of {} tests: <strong>{}</strong>.{}",
            summary.tests.len(),
            counts,
            lacking
        ));
    }
    if let Some(it) = &summary.performance {
        let [low, high] = it.rating.ci95.map(|end| Unit::Elo.text(end));
        let rating = match (it.is_one_sided, it.score > 0.5) {
            (true, true) => html!("above <strong>{}</strong>", low),
            (true, false) => html!("below <strong>{}</strong>", high),
            _ => {
                html!("<strong>{}</strong> ({} to {})", Unit::Elo.text(it.rating.value), low, high)
            }
        };
        let more = match it.games_needed {
            0 => "that is within ±50".into(),
            games => format!("±50 needs about {}", number::counted(games, "more game")),
        };
        let games = number::counted(it.games, "game");
        sentences.push(html!(
            "By {} against people, {} is rated {}; {}.",
            games,
            it.bot,
            rating,
            more
        ));
    }
    let gap = |index: usize| (index > 0).then_some(" ");
    sentences.iter().enumerate().map(|(index, it)| html!("{}{}", gap(index), it)).collect()
}

fn verdicts(summary: &Summary) -> Option<Section> {
    let mut table = Table::new(["Test", "It asks", "Verdict", "Because of"]);
    for test in &summary.tests {
        let open = test.checks.iter().filter(|check| check.status != Status::Passed);
        let name = |it: &Check| match it.status == test.status {
            true => it.name.clone(),
            false => format!("{} ({})", it.name, it.status),
        };
        let open: Vec<_> = open.map(name).collect();
        let remark =
            test.needs.as_ref().map_or_else(|| open.join("; "), |it| format!("needs {it}"));
        table.row([
            html!("{}. {}", test.number, test.title),
            trials::question(test.number).render(),
            test.status.render(),
            remark.render(),
        ]);
    }
    (!summary.tests.is_empty()).then(|| Section::new("Verdict").with(table))
}

fn terms(summary: &Summary) -> Option<Section> {
    let mut terms = vec![html!(
        "Each figure is measured on a sample, so it comes with a range, its <strong>95% interval</strong>. \
         Such a range holds the true figure 19 times in 20."
    )];
    if !summary.tests.is_empty() {
        terms.push(html!(
            "Each check has <strong>bounds</strong>. It has <em>passed</em> if its whole interval is within \
             them, and <em>failed</em> if all of it is outside. Otherwise it is <em>undecided</em>, and \
             needs more data."
        ));
    }
    if summary.data.is_some() {
        terms.extend([
            html!(
                "The <strong>judge</strong> is a strong engine. It gives each position a chance of winning, \
                 from 0 to 100, and a move’s <strong>loss</strong> is how far that chance falls."
            ),
            html!(
                "A bot’s <strong>implied rating</strong> is that of the people who lose as much as it does, \
                 in the same positions."
            ),
        ]);
    }
    (terms.len() > 1).then(|| Section::new("How to read this").list(terms))
}

fn extrapolated(summary: &Summary) -> Option<Section> {
    let [low, high] = summary.measured;
    let mut table =
        Table::new(["Level", "Lead in Elo", "Moves searched", "Positions a search", "Games"]);
    for rung in &summary.rungs {
        table.row([
            rung.rating.render(),
            Unit::Elo.estimate(Some(rung.gap)),
            number::percent(rung.share, 0).render(),
            number::count(rung.nodes).render(),
            number::count(rung.games).render(),
        ]);
    }
    (!summary.tests.is_empty()).then(|| {
        Section::new("Measured and extrapolated levels")
            .text(html!(
                "Levels {} to {} are <strong>measured</strong> against people's moves. Every higher \
                 level is <strong>extrapolated</strong>: a search plays a growing share of its \
                 moves, and then searches more. Those steps are placed by engine games, each against \
                 the one below. The errors add up, and gaps between engines are often wider than \
                 the same gaps against people.",
                low,
                high
            ))
            .with((!summary.rungs.is_empty()).then_some(table))
            .note(html!(
                "Above the last such step no games were played, and the search grows by a steady factor \
                 to full strength. The measured levels' moves have the fingerprint <code>{}</code>.",
                summary.fingerprint
            ))
    })
}

fn engines(summary: &Summary) -> Option<Section> {
    (!summary.engines.is_empty()).then(|| {
        Section::new("Other engines on the same scale")
            .text("Each engine moved in people's positions, and was judged as the levels are.")
            .with(charts::excess(&summary.engines))
            .with(charts::implied(&summary.engines))
    })
}

fn performance(it: &Performance) -> Section {
    Section::new("Rated by results")
        .text(html!(
            "{} scored {} in {} against {}, rated {} on average. Games left out: {}.",
            it.bot,
            number::percent(it.score, 1),
            number::counted(it.games, "game"),
            number::counted(it.opponents as u64, "opponent"),
            Unit::Elo.text(it.mean_opponent),
            reasons(&it.left_out)
        ))
        .note(
            "The rating is the one under which these results are likeliest, on the opponents' \
             scale. The interval widens where games against one opponent are alike. People who \
             choose to play a bot may not play it as they play each other.",
        )
}

fn sources(data: &Data, pool: &str) -> Section {
    let mut table = Table::new(["File", "Games", "In the pool", "Left out"]);
    for it in &data.sources {
        let [games, in_pool] = [it.games, it.pool_games].map(number::count);
        table.row([&it.file, &games, &in_pool, &reasons(&it.left_out)]);
    }
    let fit = data.sharpness.map(|[low, high]| {
        html!(
            "<p>The model first learnt from {} of other people, and then from the pool. The pool’s players \
             were split into {} groups, and each was tested with a model that had never seen that group; {} \
             were judged.</p>\n<p>To make the losses match, on the other groups, the model was adjusted in how \
             strongly it prefers its likeliest moves: by a factor of {} at the lowest level and {} at the \
             highest. The rating that it is asked for was adjusted too, so it differs from a level’s name.</p>\n",
            number::counted(data.shape_moves as u64, "move"),
            data.folds,
            number::counted(data.judged_moves as u64, "move"),
            number::fixed(low, 2),
            number::fixed(high, 2)
        )
    });
    let credits: Html = data.credits.iter().map(|it| html!("<p class=note>{}</p>\n", it)).collect();
    Section::new("The data")
        .text(html!(
            "The people, or <em>pool</em>, are of {}: {} of {}, with at most {} of each. A game counts at the mean \
             of its two ratings. The intervals allow for one player’s moves being alike. Judged by {}.",
            pool,
            number::counted(data.moves as u64, "move"),
            number::counted(data.players as u64, "player"),
            number::counted(data.player_games as u64, "game"),
            data.judges.join("; checked by ")
        ))
        .with(table)
        .with(credits)
        .with(fit)
}

fn limits(summary: &Summary) -> Option<Section> {
    let mut limits = vec![
        "No level or engine here has played a person. Equal loss in people's positions does not \
         prove equal results against them.",
        "The scale is this pool's. Other sites and time controls rate the same people hundreds of \
         points apart, and a pool drifts over the years.",
        "The people are those whose games were at hand, not a random sample of the pool.",
    ];
    if !summary.tests.is_empty() {
        limits.extend([
            "The loss is what was adjusted, so test 1 shows how precisely the levels are placed and that \
             this holds for new players. Tests 2 to 4 show that the errors are human ones.",
            "The checks of tests 2 to 6 are of one level only.",
            "A level has no clock, no plan and no memory beyond the last few moves. It never resigns.",
            "Tests 4 and 7 play the model that was fitted to all the players, so the likeness of its \
             openings is learnt and not predicted.",
        ]);
    }
    (summary.data.is_some() || !summary.tests.is_empty())
        .then(|| Section::new("Limits").list(limits))
}
