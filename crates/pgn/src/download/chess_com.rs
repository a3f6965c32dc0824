//! A game of `api.chess.com/pub/player/NAME/games/YYYY/MM`, which holds its own PGN.

use serde::Deserialize;

use crate::problem::excerpt;

#[derive(Deserialize)]
pub(super) struct Game {
    pgn: Option<String>,
    url: Option<String>,
    /// `chess`, or the name of a variant.
    rules: Option<String>,
    time_class: Option<String>,
    rated: Option<bool>,
}

impl Game {
    /// Its PGN, with tags for what only the JSON says.
    pub(super) fn into_pgn(self) -> Result<String, String> {
        let variant = self.rules.as_deref().filter(|&rules| rules != "chess");
        let Some(pgn) = self.pgn.filter(|pgn| !pgn.trim().is_empty()) else {
            return Err(match variant {
                Some(variant) => format!("the variant {} comes with no `pgn`", excerpt(variant)),
                None => "its JSON has no `pgn`".into(),
            });
        };
        let tags = [
            ("Link", self.url.as_deref()),
            ("Variant", variant),
            ("TimeClass", self.time_class.as_deref()),
            ("Rated", self.rated.map(|rated| if rated { "true" } else { "false" })),
        ];
        Ok(super::with_tags(&pgn, &tags))
    }
}
