//! The page of a club: one table, which leads to a page for each member.

use plylab_formats::analyse::Summary;
use polars::prelude::col;

use super::record::Record;
use super::seats::{FEW_GAMES, FEW_NOTE, Group, Named, Seats, cell, few_mark, percentage};
use super::{faults::Faults, lesson};
use crate::Result;
use crate::kit::{Folder, Html, Page, Render, Section, Table, html, number};

pub(super) fn page(folder: &Folder, summary: &Summary) -> Result<Page> {
    let seats = Seats::new(folder)?;
    let groups: Vec<Group<Named>> =
        seats.groups(&[("name", col("member"))], summary.people.len() as u32)?;
    let mut table = Table::new([
        "Member",
        "Games",
        "Rating",
        "Score %",
        "Accuracy",
        "Blunders a game",
        "Weaknesses",
    ]);
    for (number, person) in (1..).zip(&summary.people) {
        let Some(group) = groups.iter().find(|group| group.key.name == person.name) else {
            let none = number::NONE;
            table.row([&*person.name, "0", none, none, none, none, "no games"]);
            continue;
        };
        let rating = Record::read(&seats.only("member", &person.name))?.rating();
        table.row([
            html!(
                "<a href=\"{}{}\">{}</a>{}",
                folder.link_prefix,
                person.page(number),
                person.name,
                few_mark(group.games)
            ),
            number::count(group.games).render(),
            rating.map_or(number::NONE.render(), |rating| rating.render()),
            cell(group.score.estimate(), ""),
            cell(percentage(&group.mean), ""),
            number::fixed(group.blunders as f64 / group.mean.count() as f64, 1).render(),
            lesson::in_brief(person),
        ]);
    }
    let mut members = Section::new("Members").with(table).note(
        "Each name leads to that member’s own page. The last column is what they do worse than others of their \
         rating. A rating is the last one in their commonest kind of game.",
    );
    if groups.iter().any(|group| group.games < FEW_GAMES) {
        members = members.note(FEW_NOTE);
    }
    let faults = Faults::read(&seats)?;
    Ok(Page::new("The club", answer(summary, groups.len()))
        .warnings(super::warnings(summary))
        .warnings(summary.people.iter().filter_map(|person| person.doubt()))
        .section(members)
        .section(faults.commonest().map(|_| Section::new("Mistakes").with(faults.chart())))
        .section(super::method(summary)))
}

fn answer(summary: &Summary, active: usize) -> Html {
    let (members, games) =
        (number::counted(active as u64, "member"), number::counted(summary.games, "game"));
    let weak =
        summary.people.iter().filter_map(|person| Some((&person.name, lesson::weakest(person)?)));
    let finding = match weak.collect::<Vec<_>>()[..] {
        _ if !super::is_advised(summary) => Html::default(),
        [] if !summary.people.iter().any(lesson::can_tell) => {
            html!(" They allow no comparison with other players.")
        }
        [] => html!(" <strong>No weakness stands out.</strong>"),
        [(name, lesson)] => {
            html!(" One weakness stands out: {} should work on <strong>{}</strong>.", name, lesson)
        }
        ref several => {
            html!(" <strong>{} members</strong> have a weakness that stands out.", several.len())
        }
    };
    html!("{} played {}.{}", members, games, finding)
}
