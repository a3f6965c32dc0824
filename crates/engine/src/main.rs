//! The UCI engine.

use std::{
    env,
    io::{self, Write},
    process::ExitCode,
};

use plylab_engine::{Bench, Genfens, GenfensError, bench, uci};

const USAGE: &str = "\
plylab-engine                 speak UCI on standard input and output
plylab-engine bench [DEPTH]   search fixed positions, and print \"N nodes N nps\"
plylab-engine genfens N seed S book None|FILE.epd
                              print N random openings, as OpenBench asks for them
plylab-engine --version";

fn main() -> ExitCode {
    let args: Vec<String> =
        env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    let answer = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            uci::serve();
            return ExitCode::SUCCESS;
        }
        ["bench"] => bench(Bench::DEPTH).to_string(),
        ["bench", depth] if let Ok(depth) = depth.parse() => bench(depth).to_string(),
        [first, ..] if first.split(' ').next() == Some("genfens") => {
            let words = args.strip_suffix(&["quit".to_owned()]).unwrap_or(&args).join(" ");
            let Err(error) = genfens(words["genfens".len()..].trim()) else {
                return ExitCode::SUCCESS;
            };
            let _ = writeln!(io::stderr(), "error: {error}");
            return ExitCode::from(2);
        }
        ["--help" | "-h"] => USAGE.to_owned(),
        ["--version" | "-V"] => {
            format!("plylab-engine {} ({})", env!("CARGO_PKG_VERSION"), plylab_rules::cpu::name())
        }
        _ => {
            let _ = writeln!(io::stderr(), "error: unknown arguments {args:?}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    let _ = writeln!(io::stdout(), "{answer}");
    ExitCode::SUCCESS
}

fn genfens(arguments: &str) -> Result<(), GenfensError> {
    let openings = Genfens::new(arguments)?;
    if !openings.ignored().is_empty() {
        let _ = writeln!(io::stderr(), "info string ignored: {}", openings.ignored());
    }
    for opening in openings {
        if writeln!(io::stdout(), "info string genfens {}", opening?).is_err() {
            break;
        }
    }
    Ok(())
}
