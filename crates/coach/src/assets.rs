//! The page's files, which are part of the binary.

use plylab_diagram::SQUARE_SIZE;
use plylab_rules::{Color, Role};

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

/// The paths that are the page itself. Its script shows the section that the path names.
const PAGES: [&str; 6] = ["/", "/learn", "/play", "/puzzles", "/endgames", "/games"];

macro_rules! files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("../assets/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "style.css",
    "api.js",
    "arrows.js",
    "board.js",
    "clicks.js",
    "dom.js",
    "endgames.js",
    "game.js",
    "games.js",
    "home.js",
    "learn.js",
    "list.js",
    "main.js",
    "missed.js",
    "moves.js",
    "pieces.js",
    "play.js",
    "promotion.js",
    "puzzles.js",
    "review.js",
    "squares.js",
    "table.js"
];

/// The media type and the text of the file at `path`.
pub(crate) fn get(path: &str) -> Option<(&'static str, String)> {
    if PAGES.contains(&path) {
        return Some((HTML, include_str!("../assets/index.html").into()));
    }
    if let Some(name) = path.strip_prefix("/pieces/") {
        return piece(name.strip_suffix(".svg")?).map(|svg| (SVG, svg));
    }
    let (_, text) = FILES.iter().find(|(name, _)| *name == path)?;
    Some((if path.ends_with(".css") { CSS } else { SCRIPT }, (*text).into()))
}

/// The drawing of a piece named like `white-knight`.
fn piece(name: &str) -> Option<String> {
    let (color, role) = name.split_once('-')?;
    let color = Color::ALL.into_iter().find(|&it| crate::view::color_name(it) == color)?;
    let role = Role::ALL.into_iter().find(|it| it.name() == role)?;
    Some(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SQUARE_SIZE} {SQUARE_SIZE}">{}</svg>"#,
        plylab_diagram::piece(role.of(color))
    ))
}
