//! Engines as processes. They are shell scripts here, so these tests are for Unix.
#![cfg(unix)]

mod git;
mod processes;

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use plylab_players::{Context, Entrant, Fault, Limit, Reply, Request, Spec};
use plylab_rules::{Game, Variant};

/// An engine that runs the shell commands `on_go` for each `go`.
fn script(on_go: &str) -> String {
    format!(
        r#"#!/bin/sh
[ "$1" = bench ] && echo "1234 nodes 99 nps" && exit
while read -r line; do case $line in
    uci) echo "option name Hash type spin default 1 min 1 max 64"
         echo "option name Threads type spin default 1 min 1 max 8"; echo uciok;;
    isready) echo readyok;;
    go*) {on_go};;
    quit) exit;;
esac; done
"#
    )
}

fn write_program(path: &Path, text: &str) {
    // Written by a child, as a file that this process held open could be busy in another test's fork.
    let mut writer = std::process::Command::new("sh");
    writer.args(["-c", r#"printf %s "$1" > "$0""#]).arg(path).arg(text);
    assert!(writer.status().unwrap().success());
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn prepare(spec: &str, context: &Context) -> Result<Entrant, String> {
    spec.parse::<Spec>().unwrap().prepare(context).map_err(|error| error.to_string())
}

/// Starts a player and asks for its first move.
fn first_move(entrant: &Entrant) -> Result<Reply, Fault> {
    let (game, limit) = (Game::default(), Limit::Depth(1));
    let mut player = entrant.start(limit)?;
    player.new_game(Variant::Standard)?;
    player.think(&Request::new(&game, limit))
}

fn opening_of(entrant: &Entrant) -> String {
    first_move(entrant).unwrap().mv.to_uci(Variant::Standard).to_string()
}
