//! What the author of another engine wants first: the loss, what moved, and whether the trace is right.

use plylab_formats::tune::{TraceCheck, Traced};

use super::weights::{Weight, by_term};
use super::{Summary, cell, fall_in_loss};
use crate::kit::{Figure, Page, Render, Section, Table, html, number};

const MOVES_SHOWN: usize = 20;

pub(super) fn opening(summary: &Summary, traced: &Traced, weights: &[Weight]) -> Page {
    let (kind, start, end) = match summary.start_validation_loss.zip(summary.validation_loss) {
        Some((start, end)) => ("Held-out loss", start, end),
        None => ("Training loss", summary.start_train_loss, summary.train_loss),
    };
    let loss =
        Figure::new(kind, number::fixed(end, 5)).note(html!("from {}", number::fixed(start, 5)));
    let mut fitted = Figure::new("Weights", number::count(summary.weights_fitted));
    if traced.curved_weights > 0 {
        fitted = fitted.note(html!("{} of them non-linear", number::count(traced.curved_weights)));
    }
    let mut page = Page::new("Fitted weights", fall_in_loss(summary)).figure(loss).figure(fitted);
    if let Some(unit) = summary.unit {
        let mut k = Figure::new("K", number::fixed(unit.k, 3));
        if let Some(change) = unit.change {
            k = k.note(html!(
                "100 in the engine’s unit is now {}",
                number::fixed(100.0 * change, 0)
            ));
        }
        page = page.figure(k);
    }
    page.warnings(&summary.warnings)
        .section(moved(weights))
        .section(traced.check.as_ref().map(check))
        .section(source(&traced.source))
}

/// The largest of the changes that the games are sure of.
fn moved(weights: &[Weight]) -> Section {
    let mut moves = Vec::new();
    for term in by_term(weights) {
        for weight in term {
            let phases =
                ["opening", "endgame"].into_iter().zip(weight.starts()).zip(weight.estimates());
            let phases =
                phases.filter_map(|((phase, start), fitted)| Some((phase, start?, fitted?)));
            let sure = phases.filter(|(_, start, fitted)| {
                !fitted.covers(*start) && fitted.value.round() != start.round()
            });
            moves.extend(
                sure.map(|(phase, start, fitted)| (weight, term.len(), phase, start, fitted)),
            );
        }
    }
    let section = Section::new("The weights that moved most");
    if moves.is_empty() {
        return section.text(
            "Each weight’s starting value is within its 95% interval, or rounds to the same.",
        );
    }
    moves.sort_by(|a, b| (b.4.value - b.3).abs().total_cmp(&(a.4.value - a.3).abs()));
    let mut table = Table::new(["Weight", "Start", "Fitted", "Change", "Games"]);
    for &(weight, entries, phase, start, fitted) in moves.iter().take(MOVES_SHOWN) {
        let phase = weight.estimates()[1].map(|_| html!("<br><small>{}</small>", phase));
        table.row([
            html!("{}{}", weight.name(entries), phase),
            number::fixed(start, 0).render(),
            cell(&fitted, 0),
            number::signed(fitted.value.round() - start.round(), 0).render(),
            number::count(weight.games).render(),
        ]);
    }
    section.with(table).note(html!(
        "These are the largest changes among the {} whose start lies outside the fitted 95% interval. One \
         weight in twenty can do that by chance. weights.csv, beside this report, has them all.",
        number::counted(moves.len() as u64, "weight")
    ))
}

fn check(check: &TraceCheck) -> Section {
    let mut table = Table::new(["Position", "Engine", "Trace"]);
    for worst in &check.worst {
        let [engine, trace] =
            [worst.engine, worst.trace].map(|score| number::fixed(score, 1).render());
        table.row([html!("<code>{}</code>", worst.fen), engine, trace]);
    }
    let section = Section::new("The trace against the engine’s score").text(html!(
        "Under the engine’s own weights, the trace is within {} of the score that the tracer states in {} \
         of {}. The mean difference is {}.",
        check.tolerance.to_string(),
        number::count(check.positions - check.mismatches),
        number::counted(check.positions, "position"),
        number::fixed(check.mean_error, 2)
    ));
    let label = "The positions that differ most, with White’s scores";
    if check.mismatches > 0 {
        section.heading(label).with(table)
    } else {
        section.folded(label, table)
    }
}

fn source(files: &[String]) -> Option<Section> {
    let section = Section::new("Back into the source").text(html!(
        "<code>weights.patch</code>, beside this report, puts the fitted weights into these files: give it \
         to <code>git apply</code>, or to an engine’s <code>patch=</code> to test it first. \
         <code>source/</code> has a copy of each with the new numbers."
    ));
    (!files.is_empty())
        .then(|| section.list(files.iter().map(|file| html!("<code>{}</code>", file))))
}
