//! Writes a reviewed game as PGN, adding to what its owner wrote and taking nothing away.

use plylab_pgn::{Note, Variation, Writer, comment};
use plylab_rules::{Ending, Move, San};

use crate::explain::Reason;
use crate::measure::Judgment;
use crate::review::Review;

/// The glyphs from `!` to `?!`, of which a move has room for one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

/// Appends the game to `out`. With an `annotator` the evaluations are new, and replace any old ones.
pub(crate) fn write(review: &Review, annotator: Option<&str>, out: &mut String) {
    let game = review.game;
    let mut tags: Vec<_> = game.tags.iter().collect();
    let additions =
        [("ECO", review.opening.eco), ("Opening", review.opening.name), ("Annotator", annotator)];
    let missing = additions.into_iter().filter(|(name, _)| game.tags.get(name).is_none());
    tags.extend(missing.filter_map(|(name, value)| Some((name, value?))));

    let mut writer = Writer::new(out, &tags, game.start, game.variant, game.result);
    game.notes(0).for_each(|note| writer.note(note));
    for (index, ply) in review.plies.iter().enumerate() {
        let judgment = ply.grade.and_then(|grade| grade.judgment());
        let notes = || game.notes(index + 1);
        writer.play(ply.mv);

        let has_glyph =
            notes().any(|note| matches!(note, Note::Nag(nag) if MOVE_GLYPHS.contains(nag)));
        judgment.filter(|_| !has_glyph).into_iter().for_each(|judgment| writer.nag(judgment.nag()));
        notes().filter(|note| matches!(note, Note::Nag(_))).for_each(|note| writer.note(note));

        // Comments after a variation stay there.
        let own = || notes().take_while(|note| !matches!(note, Note::Variation(_)));
        let texts = own().filter_map(|note| {
            if let Note::Comment(text) = note { Some(text.as_str()) } else { None }
        });
        let verdict = judgment.map(|judgment| verdict(review, index, judgment)).unwrap_or_default();
        write_comments(&mut writer, review, index, texts.collect(), verdict, annotator.is_some());
        let later = notes().skip(own().count()).filter(|note| !matches!(note, Note::Nag(_)));
        later.for_each(|note| writer.note(note));

        let line = review.best_line(index);
        let starts_alike = |note: &Note| matches!(note, Note::Variation(own) if own.moves.first() == Some(&line.first().copied()));
        if judgment.is_some() && !notes().any(starts_alike) {
            writer.variation(&variation(line));
        }
    }
    writer.finish();
}

/// Writes the evaluation, the owner's `texts` and the verdict. Some programs keep only one comment
/// a move, so the evaluation joins the first text and the verdict joins the last.
fn write_comments(
    writer: &mut Writer,
    review: &Review,
    index: usize,
    texts: Vec<&str>,
    mut verdict: Vec<String>,
    replace_evals: bool,
) {
    let node = &review.nodes[index + 1];
    let is_mate = node.outcome.is_some_and(|outcome| outcome.ending == Ending::Checkmate);
    // A game that was annotated before may have it already, with a line's end anywhere within.
    verdict.retain(|part| !texts.iter().any(|text| text.replace('\n', " ").contains(part)));
    let keeps_own = !replace_evals && texts.iter().any(|text| comment::eval(text).is_some());
    if keeps_own && verdict.is_empty() {
        return texts.into_iter().for_each(|text| writer.comment(text));
    }
    let kept = texts
        .into_iter()
        .map(|text| if keeps_own { text.into() } else { comment::without_eval(text) });
    let mut comments: Vec<String> =
        kept.filter(|text| !text.is_empty()).map(String::from).collect();
    if comments.is_empty() {
        comments.push(String::new());
    }
    if let Some(eval) = node.reached.filter(|_| !keeps_own && !is_mate && !node.is_own) {
        comments[0].insert_str(0, &format!("[%eval {eval}] "));
    }
    if let Some(last) = comments.last_mut() {
        *last = format!("{} {}", last.trim_end(), verdict.join(" "));
    }
    comments
        .iter()
        .map(|text| text.trim())
        .filter(|text| !text.is_empty())
        .for_each(|text| writer.comment(text));
}

/// The mark with the better move, as Lichess words them, and then the reason.
fn verdict(review: &Review, index: usize, judgment: Judgment) -> Vec<String> {
    let name = match judgment {
        Judgment::Inaccuracy => "Inaccuracy",
        Judgment::Mistake => "Mistake",
        Judgment::Blunder => "Blunder",
    };
    let best = review.best_line(index).first();
    let best = best.map(|&best| {
        format!(" {} was best.", San::with_suffix(&review.nodes[index].position, best))
    });
    let why = review.plies[index]
        .why
        .as_ref()
        .filter(|why| why.reason != Reason::Other || judgment > Judgment::Inaccuracy);
    let why = why.map(|why| why.sentence.clone()).filter(|sentence| !sentence.is_empty());
    [Some(format!("{name}.{}", best.unwrap_or_default())), why].into_iter().flatten().collect()
}

fn variation(line: &[Move]) -> Variation {
    Variation { moves: line.iter().copied().map(Some).collect(), notes: Vec::new() }
}
