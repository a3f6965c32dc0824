//! The page of `--player`: one person's rating by their moves, and their bot.

use plylab_formats::calibrate::Unit;
use plylab_formats::strength::{Forecast, Portrait};

use super::words::{Writes, reasons};
use crate::kit::{Figure, Html, Page, Render, Section, Table, html, number};
use crate::pages::rated;

pub(super) fn page(it: &Portrait) -> Page {
    let answer = html!(
        "{} Their bot plays at level {}, with their openings. {}",
        rated::sentence(&format!("{}’s", it.name), &it.rating),
        it.rating.level,
        verdict(it.forecast.as_ref())
    );
    let rating = Section::new("The rating")
        .text(html!(
            "{} of {} count. Games left out: {}.{}",
            number::counted(it.games as u64, "game"),
            it.name,
            reasons(&it.left_out),
            rated::beside_the_site(&it.rating)
        ))
        .note(rated::method(&it.rating));
    Page::new(format!("A bot like {}", it.name), answer)
        .figure(rated::figure(&it.rating))
        .figure(Figure::new("The bot’s level", it.rating.level))
        .figure(Figure::new("Opening positions", number::count(it.positions as u64)))
        .section(rating)
        .section(bot(it))
        .section(it.forecast.as_ref().map(forecast))
}

fn verdict(forecast: Option<&Forecast>) -> Html {
    match forecast.map(|it| it.likelihood_ratio.ci95) {
        None => html!("There are too few games to test it on later ones."),
        Some([low, _]) if low > 1.0 => {
            html!(
                "It predicts their later games <strong>better</strong> than the plain level does."
            )
        }
        Some([_, high]) if high < 1.0 => {
            html!("It predicts their later games <strong>worse</strong> than the plain level does.")
        }
        Some(_) => html!("Their later games cannot tell it from the plain level."),
    }
}

fn bot(it: &Portrait) -> Section {
    let [floor, ceiling] = it.rating.range;
    let level = f64::from(it.rating.level);
    let end = (level - 100.0 <= floor || level + 100.0 >= ceiling)
        .then_some(" That is an end of the measured levels, so the person may lie well beyond it.");
    Section::new("The bot")
        .text(html!(
            "It is level {}, which errs like people of that rating.{} In {} that the person has met \
             more than once, it chooses as they did, and recent games count most. Elsewhere it has no \
             habits of theirs.",
            it.rating.level,
            end,
            number::counted(it.positions as u64, "opening position")
        ))
        .text(html!(
            "It is <code>levels.toml</code>, beside this report. Name that file in \
             <code>builtin,levels=FILE</code>, or in the UCI option <code>Levels</code>."
        ))
}

fn forecast(it: &Forecast) -> Section {
    let mut table = Table::new(["Player", "Its likeliest move is theirs"]);
    let names =
        [format!("Plain level {}", it.levels[0]), format!("The bot, at level {}", it.levels[1])];
    for (name, share) in names.into_iter().zip(it.first_choice) {
        table.row([name.render(), Unit::Share.estimate(Some(share))]);
    }
    Section::new("Does it predict their later games?")
        .text(html!(
            "For this test a bot was made from the first {} alone, and shown the person’s {} in the last {}.",
            number::counted(it.games[0] as u64, "game"),
            number::counted(it.moves as u64, "move"),
            it.games[1]
        ))
        .with(table)
        .text(html!(
            "The difference is {} percentage points. On average the bot makes the move that was played \
             {} times as likely as the plain level does, and the verdict goes by that.",
            Unit::Difference.estimate(Some(it.gain)),
            Unit::Ratio.estimate(Some(it.likelihood_ratio))
        ))
        .note("The brackets are 95% intervals, over games.")
}
