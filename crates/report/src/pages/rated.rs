//! A rating from moves, as an analysis and a calibration both show it.

use plylab_formats::strength::MoveRating;

use crate::kit::{Figure, Html, html, number};

pub(super) fn figure(it: &MoveRating) -> Figure {
    Figure::new(format!("Plays like, in {}", it.pool), it.value()).note(it.interval())
}

/// `whose` moves they are: `These`, or a name with its `’s`.
pub(super) fn sentence(whose: &str, it: &MoveRating) -> Html {
    html!(
        "{} moves in {} are like those of {} players rated <strong>{}</strong> ({}).",
        whose,
        number::counted(it.games as u64, "game"),
        it.pool,
        it.value(),
        it.interval()
    )
}

/// How it stands to the site's own rating.
pub(super) fn beside_the_site(it: &MoveRating) -> Option<String> {
    let site = it.site_rating?;
    let agreement = match it.rating.covers(site.clamp(it.range[0], it.range[1])) {
        true => "which is the more precise of the two",
        false => "which these moves do not look like",
    };
    Some(format!(
        " In the games that the estimate is from, the site’s rating averages {}, {agreement}.",
        number::fixed(site, 0)
    ))
}

pub(super) fn method(it: &MoveRating) -> String {
    format!(
        "The estimate looks only at the moves of the latest games, and asks at which rating people \
         would be likeliest to play them. The range in brackets holds the site’s own rating for about \
         19 players in 20. It stays wide however many games there are, since people of one rating \
         differ in style. It was measured in {} games, for ratings from {} to {}; in faster games \
         anyone’s moves look weaker.",
        it.pool, it.range[0], it.range[1]
    )
}
