//! Speed of plylab beside its peers, measured in the same run. See `docs/speed.md`.

mod analyse;
mod duel;
mod harness;
mod king_tracer;
mod levels;
mod marks;
mod norms;
mod perft;
mod pgn;
mod programs;
mod score_map;
mod search;
mod spsa;
mod train;
mod tune;
mod win_rate;

use std::process::ExitCode;

use clap::Parser;

/// Times plylab beside its peers. Run it on an idle machine.
#[derive(Parser)]
enum Benchmark {
    Perft(perft::Args),
    Search(search::Args),
    Harness(harness::Args),
    Levels(levels::Args),
    Pgn(pgn::Args),
    Tune(tune::Args),
    Train(train::Args),
    KingTracer(king_tracer::Args),
    Analyse(analyse::Args),
    Marks(marks::Args),
    ScoreMap(score_map::Args),
    Norms(norms::Args),
    Spsa(spsa::Args),
    WinRate(win_rate::Args),
}

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let result = match Benchmark::parse() {
        Benchmark::Perft(args) => args.run(),
        Benchmark::Search(args) => args.run(),
        Benchmark::Harness(args) => args.run(),
        Benchmark::Levels(args) => args.run(),
        Benchmark::Pgn(args) => args.run(),
        Benchmark::Tune(args) => args.run(),
        Benchmark::Train(args) => args.run(),
        Benchmark::KingTracer(args) => args.run(),
        Benchmark::Analyse(args) => args.run(),
        Benchmark::Marks(args) => args.run(),
        Benchmark::ScoreMap(args) => args.run(),
        Benchmark::Norms(args) => args.run(),
        Benchmark::Spsa(args) => args.run(),
        Benchmark::WinRate(args) => args.run(),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
