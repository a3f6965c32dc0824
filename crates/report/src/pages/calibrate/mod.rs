//! A calibration's page: the verdict, each test with its chart, the data, and the limits.

mod charts;
mod trials;
mod words;

use plylab_formats::calibrate::{Check, Data, Implied, Performance, Status, Summary, Unit};

use self::words::{Writes, reasons};
use crate::{
    Result,
    kit::{Figure, Folder, Html, Page, Render, Section, Table, Tone, html, number},
};

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let title = if summary.tests.is_empty() {
        "On the human scale"
    } else {
        "Do the levels err like people?"
    };
    let mut page = Page::new(title, answer(&summary)).warnings(&summary.warnings);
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
    page = page.section(verdicts(&summary));
    for test in summary.tests.iter().filter(|test| test.status != Status::NotMeasured) {
        page = page.section(trials::section(test, &summary));
    }
    Ok(page
        .section(extrapolated(&summary))
        .section(engines(&summary))
        .section(summary.performance.as_ref().map(performance))
        .section(summary.data.as_ref().map(|data| sources(data, &summary.pool)))
        .section(limits(&summary)))
}

fn rated(implied: &Implied, pool: &str) -> Html {
    match implied.rating {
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
    let mut table = Table::new(["Test", "Verdict", "Because of"]);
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
            test.status.render(),
            remark.render(),
        ]);
    }
    (!summary.tests.is_empty()).then(|| {
        Section::new("Verdict").with(table).note(
            "A check passes only if its whole 95% interval lies within its bounds, and fails only if \
             all of it lies outside. Otherwise the data cannot decide. Intervals over people's moves \
             and games are by bootstrap over players.",
        )
    })
}

fn extrapolated(summary: &Summary) -> Option<Section> {
    let [low, high] = summary.measured;
    let mut table = Table::new(["Level", "Gap", "Searched", "Nodes", "Games"]);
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
                "Above the last such step no games were played, and the nodes grow geometrically \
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
            "<p>The model learnt its shape from {} of people outside the pool, each rated only \
             against others of the same site and time class, and its scale from the pool. The players were split into {} folds, and each \
             of the {} that were judged was met by a model that had never seen its player. One \
             statistic was tuned, the paired loss, on the other folds: it sets the sharpness, which \
             runs from {} at the lowest level to {} at the highest.</p>",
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
            "The pool is {}: {} of {}, with at most {} of each. A game counts at the mean of its \
             two ratings. Judged by {}.",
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
            "The paired loss is what was tuned, so test 1 shows how precisely the levels are placed \
             and that this holds for new players. Tests 2 to 4 show that the errors are human ones.",
            "Tests 2 to 6 are of one level only. The greater a level's sharpness, the more of its \
             strength comes from choosing its likeliest moves, and not from seeing what people see.",
            "A level has no clock, no plan and no memory beyond its last two moves. It never resigns.",
            "Tests 4 and 7 play the model that was fitted to all the players, so the likeness of its \
             openings is learnt and not predicted.",
        ]);
    }
    (summary.data.is_some() || !summary.tests.is_empty())
        .then(|| Section::new("Limits").list(limits))
}
