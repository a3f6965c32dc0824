use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use plylab_players::{Capacity, Context, FaultKind, Limit, Request};
use plylab_rules::{Game, Variant};
use tempfile::{TempDir, tempdir};

use crate::{first_move, opening_of, prepare, script, write_program};

/// A folder with the program `bot` in it, and the program's path.
fn bot(text: &str) -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("bot");
    write_program(&path, text);
    (folder, path.display().to_string())
}

#[test]
fn the_log_has_the_whole_exchange_with_options_in_order() {
    let (folder, bot) = bot(&script("echo bestmove e2e4"));
    let log = folder.path().join("log");
    let context = Context::default().with_log(&log).unwrap();
    let entrant = prepare(&format!("{bot},option.threads=2,option.Hash=8"), &context).unwrap();
    let (game, limit) = (Game::default(), Limit::parse("tc", "40/60+0.5").unwrap());
    entrant.start(limit).unwrap().think(&Request::new(&game, limit)).unwrap();

    let log = fs::read_to_string(log).unwrap();
    let sent: Vec<_> = log.lines().filter_map(|line| Some(line.split_once(") > ")?.1)).collect();
    assert_eq!(
        sent.join("; "),
        "uci; setoption name Threads value 2; setoption name Hash value 8; isready; \
         position startpos; isready; \
         go wtime 60000 btime 60000 winc 500 binc 500 movestogo 40; quit"
    );
    assert!(log.contains(") < bestmove e2e4\n"));
}

#[test]
fn what_cannot_play_is_refused_with_the_cause() {
    let (folder, bot) = bot(&script("echo bestmove e2e4"));
    let path = |name| folder.path().join(name).display().to_string();
    fs::write(path("text"), "").unwrap();
    write_program(path("quitter").as_ref(), "#!/bin/sh\necho no network file >&2; exit 7");
    write_program(path("orphan").as_ref(), "#!/no/such/shell\n");
    for (spec, cause) in [
        (path("absent"), "absent is not found"),
        (path("text"), "is not executable"),
        (path("orphan"), "interpreter"),
        (path("quitter"), "exited with status 7, saying \"no network file\", before it sent uciok"),
        (format!("{bot},option.Hsah=1"), "did you mean \"Hash\"?"),
        (format!("{bot},option.Hash=65"), "from 1 to 64"),
        (format!("{bot},args='a"), "unclosed quote"),
        (format!("{bot},dir={}", path("absent")), "is not a folder"),
    ] {
        let message = prepare(&spec, &Context::default()).unwrap_err();
        assert!(message.contains(cause), "{spec}: {message}");
    }
    let entrant = prepare(&bot, &Context::default()).unwrap();
    let fault = entrant.start(Limit::Depth(1)).unwrap().new_game(Variant::Chess960).unwrap_err();
    assert_eq!(fault.kind, FaultKind::Setup);
}

#[test]
fn a_crash_shows_through_a_pipe_that_a_child_holds_open_and_keeps_its_question() {
    let chatter = "i=0; while [ $((i += 1)) -lt 100 ]; do echo info depth $i; done";
    let (_folder, bot) = bot(&script(&format!("sleep 60 & {chatter}; kill -s SEGV $$")));
    let fault = first_move(&prepare(&bot, &Context::default()).unwrap()).unwrap_err();
    assert_eq!(fault.kind, FaultKind::Crash);
    assert_eq!(fault.message, "exited on signal 11 (segmentation fault)");
    assert_eq!(fault.transcript[..2], ["> position startpos", "> go depth 1"]);
    assert_eq!(fault.transcript.last().unwrap(), "< info depth 99");
}

#[test]
fn endless_output_does_not_put_off_the_deadline_and_a_stop_is_no_fault() {
    static STOP: AtomicBool = AtomicBool::new(false);
    let (_folder, bot) = bot(&script("yes info string busy"));
    let entrant = prepare(&bot, &Context::default().with_stop(&STOP)).unwrap();
    let (game, limit) = (Game::default(), Limit::Depth(1));
    let mut players = [(); 2].map(|()| entrant.start(limit).unwrap());
    let mut request = Request::new(&game, limit);
    request.patience = Some(Duration::from_millis(50));
    assert_eq!(players[0].think(&request).unwrap_err().kind, FaultKind::Timeout);
    STOP.store(true, Ordering::Relaxed);
    assert_eq!(players[1].think(&request).unwrap_err().kind, FaultKind::Interrupted);
}

#[test]
fn time_spent_on_the_position_is_not_charged() {
    let text =
        script("sleep 0.05; echo bestmove e2e4").replace("quit)", "position*) sleep 1;; quit)");
    let (_folder, bot) = bot(&text);
    let elapsed = first_move(&prepare(&bot, &Context::default()).unwrap()).unwrap().elapsed;
    assert!((50..1000).contains(&elapsed.as_millis()), "{elapsed:?}");
}

#[test]
fn a_rebuilt_program_does_not_change_the_player_or_lose_its_neighbours() {
    let (folder, bot) = bot(&script(r#"echo bestmove $(cat "${0%/*}/book")"#));
    fs::write(folder.path().join("book"), "e2e4").unwrap();
    let before = prepare(&bot, &Context::default()).unwrap();
    assert_eq!(opening_of(&before), "e2e4");

    write_program(bot.as_ref(), &script("echo bestmove d2d4"));
    let after = prepare(&bot, &Context::default()).unwrap();
    assert_eq!([opening_of(&before), opening_of(&after)], ["e2e4", "d2d4"]);
    assert_ne!(before.fingerprint(), after.fingerprint());

    fs::remove_file(&bot).unwrap();
    assert_eq!(opening_of(&before), "e2e4");
    drop((before, after));
    assert!(folder.path().join("book").exists());
}

#[test]
fn a_larger_hash_leaves_room_for_fewer_players() {
    let (_folder, bot) = bot(&script("true").replace("max 64", "max 99999999"));
    let room = |megabytes: u32| {
        let entrant = prepare(&format!("{bot},option.Hash={megabytes}"), &Context::default());
        Capacity::of([(&entrant.unwrap(), Limit::Depth(1))]).unwrap().sets
    };
    assert!(room(1) > 1);
    assert_eq!(room(99_999_999), 1);
}
