//! How strong a person's play is, and which level they might play.

use plylab_formats::strength::Suggestion;

use crate::kit::{Section, html};
use crate::pages::rated;

pub(super) fn section(
    Suggestion { by_moves, levels, level }: &Suggestion,
    is_chosen_by_result: bool,
) -> Section {
    let bias = is_chosen_by_result.then_some(
        " The games were chosen by their results, so they may not show this player’s usual play.",
    );
    let higher = (f64::from(*level) + 100.0 >= by_moves.range[1])
        .then_some(" It is the highest that was measured against people, so it may be too easy.");
    Section::new("How strong is this play?")
        .text(html!("{}{}{}", rated::sentence("The", by_moves), rated::beside_the_site(by_moves), bias))
        .text(html!(
            "<strong>Try level {}</strong>, a bot that errs like people of that rating in {}.{} It is on the \
             page of <code>plylab serve</code>, and elsewhere it is <code>builtin,level={},levels={}</code>.",
            level,
            by_moves.pool,
            higher,
            level,
            levels
        ))
        .note(rated::method(by_moves))
}
