//! A match's or an SPRT's summary, as a block fit for a commit message.

use plylab_arena::{Conditions, Duel, Summary};
use plylab_stats::Verdict;

pub(super) fn summary(summary: &Summary, conditions: &Conditions) -> String {
    let mut lines = Vec::new();
    if let Some(test) = &summary.test {
        let verdict = match test.verdict {
            Some(Verdict::Undecided) if summary.interrupted => "undecided so far".to_owned(),
            Some(Verdict::Passed) => "passed".to_owned(),
            Some(Verdict::Failed) => "failed".to_owned(),
            Some(Verdict::Undecided) => "undecided".to_owned(),
            None => format!("invalid: {}", summary.flaw.as_deref().unwrap_or_default()),
        };
        let (sprt, [lower, upper]) = (test.sprt, test.llr_bounds);
        let scale = sprt.scale();
        lines.push(("SPRT", verdict));
        lines.push((
            "LLR",
            format!(
                "{:.2} ({lower:.2}, {upper:.2}) for {scale} [{}, {}]",
                test.llr,
                sprt.elo0(),
                sprt.elo1()
            ),
        ));
    }
    match &summary.duel {
        Some(duel) => lines.extend(duel_lines(summary, duel)),
        None => lines.push(("Games", summary.games.to_string())),
    }
    for (place, player) in summary.players.iter().enumerate() {
        let Some(source) = &player.source else { continue };
        lines.push(match summary.test {
            Some(_) => (["New", "Base"][place.min(1)], source.to_string()),
            None if player.name == source.short() => ("Built", source.to_string()),
            None => ("Built", format!("{} from {source}", player.name)),
        });
    }
    if summary.forfeits > 0 {
        lines.push(("Forfeits", format!("{} (see incidents.log)", summary.forfeits)));
    }
    lines.push(("Terms", terms(summary, conditions)));

    let mut text: String =
        lines.iter().map(|(label, value)| format!("{label:<8} {value}\n")).collect();
    if let Some(list) =
        summary.ratings.as_ref().filter(|list| summary.duel.is_none() || list.is_anchored())
    {
        text += &format!("\n{}\n", crate::rating_list::text(list).trim_end());
    }
    text
}

fn duel_lines(summary: &Summary, duel: &Duel) -> Vec<(&'static str, String)> {
    let Duel { wins, draws, losses, estimate, .. } = duel;
    let mut lines = vec![(
        "Players",
        format!("{} against {}", summary.players[0].name, summary.players[1].name),
    )];
    if summary.games > 0 {
        let (elo, [low, high], los) = (estimate.elo, estimate.elo_ci95, 100.0 * estimate.los);
        let text = match plylab_stats::elo::one_sided([low, high]) {
            _ if !duel.has_elo() => "unknown (a clean sweep of few games)".to_owned(),
            Some((sign, end)) => format!("{sign} {end:+.1} (open-ended, 95%), LOS {los:.1}%"),
            None if duel.is_few() => format!("{elo:+.1} (too few games for an interval)"),
            None => format!("{elo:+.1} ({low:+.1} to {high:+.1}, 95%), LOS {los:.1}%"),
        };
        lines.push(("Elo", text));
    }
    lines.push(("Games", format!("{}: {wins} won, {draws} drawn, {losses} lost", summary.games)));
    if duel.pentanomial.total() > 0 {
        lines.push(("Pairs", format!("{:?}", duel.pentanomial.cells())));
    }
    lines
}

fn terms(summary: &Summary, conditions: &Conditions) -> String {
    let mut limits: Vec<String> = summary.players.iter().map(|player| player.search()).collect();
    if limits.iter().all(|limit| *limit == limits[0]) {
        limits.truncate(1);
    }
    let book = conditions.openings.book.as_ref().and_then(|path| path.file_name());
    let book = book.map_or("generated openings".into(), |name| name.to_string_lossy());
    let variant = if conditions.openings.chess960 { ", Chess960" } else { "" };
    format!("{}, {book}{variant}, seed {}", limits.join(" / "), conditions.seed)
}
