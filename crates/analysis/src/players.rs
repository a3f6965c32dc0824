//! Whether a side of a game was played by an engine, as far as its PGN shows.

use plylab_pgn::Game;
use plylab_rules::Color;

/// Tags that the programs which run engine matches write.
const RUNNERS_TAGS: [&str; 2] = ["GameDuration", "TerminationDetails"];
/// Words of the `Event` or `Site` of the well-known engine events.
const EVENTS: [&str; 3] = ["tcec", "ccrl", "cegt"];
/// One comment that looks like a search could be prose.
const LEAST_SEARCHES: usize = 3;

pub(crate) fn is_engine(game: &Game, color: Color) -> bool {
    let tag = |white, black| game.tags.known(color.pick(white, black));
    if let Some(kind) = tag("WhiteType", "BlackType") {
        return kind.eq_ignore_ascii_case("program");
    }
    let places = ["Event", "Site"].into_iter().filter_map(|name| game.tags.known(name));
    // The end of a game's address is an id, which may spell anything.
    let mut words = places.flat_map(|place| place.split('/').take(3));
    let names_an_event = |text: &str| {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| EVENTS.iter().any(|event| word.eq_ignore_ascii_case(event)))
    };
    let first = if game.start.turn() == color { 1 } else { 2 };
    let own_plies = (first..=game.moves.len()).step_by(2);
    let mut searches = own_plies.filter(|&ply| game.comments(ply).any(is_search));
    tag("WhiteTitle", "BlackTitle") == Some("BOT")
        || RUNNERS_TAGS.iter().any(|name| game.tags.known(name).is_some())
        || words.any(names_an_event)
        || searches.nth(LEAST_SEARCHES - 1).is_some()
}

/// A depth and then a time, as in `+0.92/22 5.7s`. An annotator's `0.92/22` has no time.
fn is_search(comment: &str) -> bool {
    comment.split('/').skip(1).any(|rest| {
        let after_depth = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let time = after_depth.strip_prefix([' ', '\n']).filter(|_| after_depth.len() < rest.len());
        time.is_some_and(|time| time.starts_with(|c: char| c.is_ascii_digit()))
    })
}

#[cfg(test)]
mod tests {
    use plylab_pgn::{Reader, Text};

    use super::*;

    fn engines(tags: &str, [white, black]: [&str; 2]) -> [bool; 2] {
        let moves = [["e4", "e5"], ["d4", "d5"], ["c4", "c5"]];
        let moves = moves.map(|[one, other]| format!("{one} {{{white}}} {other} {{{black}}} "));
        let pgn = std::io::Cursor::new(format!("{tags}\n\n1. {}*", moves.concat()));
        let (games, _) = Reader::from_text(Text::new("test", pgn).unwrap()).collect().unwrap();
        Color::ALL.map(|color| is_engine(&games[0], color))
    }

    #[test]
    fn engines_are_known_by_their_tags_or_their_searches() {
        for search in ["+0.92/22 5.7s", "-M8/30 0.100s", "30/10 90ms", "+0.30 14/25 120 300000"] {
            assert_eq!(engines("", [search, ""]), [true, false], "{search}");
        }
        for tags in ["[Site \"https://tcec-chess.com\"]", "[GameDuration \"00:00:09\"]"] {
            assert_eq!(engines(tags, ["", ""]), [true; 2], "{tags}");
        }
        assert_eq!(engines("[BlackTitle \"BOT\"]", ["", ""]), [false, true]);
        let types = "[WhiteType \"human\"]\n[BlackType \"program\"]";
        assert_eq!(engines(types, ["0.3/9 1s", ""]), [false, true]);
    }

    #[test]
    fn people_whose_games_an_engine_has_judged_are_still_people() {
        let site = "[Site \"https://lichess.org/tcec\"]";
        assert_eq!(engines(site, ["[%eval 0.3] [%clk 0:05:00]", "0.30/12"]), [false; 2]);
    }
}
