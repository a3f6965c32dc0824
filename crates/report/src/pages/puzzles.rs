//! The page of a puzzle run: how many are sound, their themes, and how good the ratings are.

use plylab_formats::puzzles::{Agreement, Checked, Summary};
use plylab_stats::Estimate;

use crate::Result;
use crate::kit::{Folder, Page, Section, Table, html, number};

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let [games, mined, kept, easy] =
        [summary.games, summary.mined, summary.kept, summary.under_1000]
            .map(|count| number::count(count as u64));
    let fate = if summary.checked.is_some() { "passed the judge" } else { "are kept unchecked" };
    let answer = html!(
        "Of {} puzzles mined from {} games, <strong>{}</strong> {}, and {} of those are rated under 1000.",
        mined,
        games,
        kept,
        fate,
        easy
    );
    let mut themes = Table::new(["Theme", "Puzzles"]);
    for (&theme, &count) in &summary.themes {
        themes.row([theme, &number::count(count as u64)]);
    }
    let mut page = Page::new("Puzzles", answer)
        .section(Section::new("Themes").with(themes).note("A puzzle can have several."));

    let clear = |checked: Checked| {
        let Estimate { value, ci95 } = checked.share;
        (checked.puzzles, Estimate { value: 100.0 * value, ci95: ci95.map(|end| 100.0 * end) })
    };
    let agreement = |agreement: Agreement| (agreement.puzzles as u64, agreement.correlation);
    let measures = [
        ("One clearly best line, %", summary.checked.map(clear), 1),
        ("The same, without the mates in one", summary.searched.map(clear), 1),
        ("Rank correlation with real ratings", summary.reference.map(agreement), 2),
        ("The same, for those under 1000", summary.reference_under_1000.map(agreement), 2),
    ];
    if measures.iter().any(|(_, measured, _)| measured.is_some()) {
        let mut table = Table::new(["Measure", "Puzzles", "Value", "95% interval"]);
        for (name, measured, digits) in measures {
            if let Some((puzzles, Estimate { value, ci95 })) = measured {
                let (value, interval) =
                    (number::fixed(value, digits), number::interval(ci95, digits));
                table.row([name.into(), number::count(puzzles), value, interval]);
            }
        }
        page = page.section(Section::new("Checks").with(table).note(
            "A line is clearly best if each of the solver's moves mates, or is 35 Win% points above every other move.",
        ));
    }
    Ok(page)
}
