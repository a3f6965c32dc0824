//! `plylab stats sprt` and `plylab stats games`.

use plylab_stats::{Counts, Sprt, Verdict};
use serde_json::json;

use crate::{Bounds, Failure, Finished, Group, Job, Runner, Status};

pub(super) const GROUP: Group = Group {
    about: "Work out an SPRT, its length, or ratings, without playing any games",
    example: "Example:\n  plylab stats sprt --counts 412,11893,25077,12455,398 --elo1 2",
};

/// The LLR, verdict and Elo of some results; it exits as `plylab sprt` would
#[derive(clap::Args)]
#[command(after_help = GROUP.example)]
pub(super) struct LlrJob {
    /// Five counts of pairs, LL,LD,DD+WL,WD,WW, or three of games, L,D,W
    #[arg(long, value_name = "A,B,C,D,E", required = true, value_delimiter = ',', value_parser = count, allow_hyphen_values = true)]
    counts: Vec<u64>,

    /// Give fishtest's intervals and LOS, which are too sure of few or one-sided results
    #[arg(long)]
    fishtest_intervals: bool,

    #[command(flatten)]
    bounds: Bounds,
}

/// One count of a list that may have been pasted with its brackets and spaces.
fn count(text: &str) -> Result<u64, &'static str> {
    text.trim_matches(['[', ']', ' ']).parse().map_err(|_| "a count is a whole number, 0 or more")
}

/// How many games an SPRT with these bounds takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab stats games --elo0 0 --elo1 5")]
pub(super) struct LengthJob {
    #[command(flatten)]
    bounds: Bounds,

    /// True strengths to look at [default: the bounds, their middle, and beyond each]
    #[arg(long, value_name = "ELO", value_delimiter = ',', allow_hyphen_values = true)]
    elo: Vec<f64>,

    /// The share of games drawn, on which only logistic bounds depend
    #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
    draw_rate: f64,
}

impl Job for LlrJob {
    const COMMAND: &str = "stats sprt";
    const GROUP: Option<Group> = Some(GROUP);
    const STOPS_CLEANLY: bool = false;
    type Summary = serde_json::Value;

    fn work(self, _: &Runner) -> Result<Finished, Failure> {
        match self.counts[..] {
            [a, b, c, d, e] => {
                Ok(test(self.bounds.sprt()?, Counts::new([a, b, c, d, e]), self.fishtest_intervals))
            }
            [losses, draws, wins] => Ok(test(
                self.bounds.sprt()?,
                Counts::new([losses, draws, wins]),
                self.fishtest_intervals,
            )),
            _ => Err(Failure::bad_input(format_args!(
                "--counts has {} numbers, but takes five (pairs) or three (games)",
                self.counts.len()
            ))),
        }
    }
}

fn heading(sprt: &Sprt) -> String {
    format!(
        "{} [{}, {}], alpha {}, beta {}",
        sprt.model(),
        sprt.elo0(),
        sprt.elo1(),
        sprt.alpha(),
        sprt.beta()
    )
}

fn test<const N: usize>(sprt: Sprt, counts: Counts<N>, is_normal: bool) -> Finished {
    let estimate = if is_normal { counts.normal_estimate() } else { counts.estimate() };
    let (llr, games_left) = (sprt.llr(&counts), sprt.games_left(&counts));
    let (verdict, games, lower, upper) =
        (sprt.verdict(llr), counts.games(), sprt.lower(), sprt.upper());
    let (status, to_come) = match verdict {
        Verdict::Passed => (Status::Done, String::new()),
        Verdict::Failed => (Status::SprtFailed, String::new()),
        Verdict::Undecided => (Status::Undecided, format!(", about {games_left:.0} games to go")),
    };
    let interval = |value: f64, [low, high]: [f64; 2]| {
        // Adding zero turns a rounded −0 into 0.
        format!("{:+.2} ({low:+.2} to {high:+.2})", (100.0 * value).round() / 100.0 + 0.0)
    };
    let text = format!(
        "SPRT   {}\nLLR    {llr:.2} ({lower:.2}, {upper:.2}): {verdict}{to_come}\nGames  {games} {counts}\n\
         Elo    {}\nnElo   {}\nLOS    {:.1}%",
        heading(&sprt),
        interval(estimate.elo, estimate.elo_ci95),
        interval(estimate.nelo, estimate.nelo_ci95),
        100.0 * estimate.los
    );
    let summary = json!({
        "llr": llr, "lower": lower, "upper": upper, "verdict": verdict,
        "elo": estimate.elo, "elo_ci95": estimate.elo_ci95, "los": estimate.los,
        "nelo": estimate.nelo, "nelo_ci95": estimate.nelo_ci95,
        "games": games, "games_left": games_left.round(), "counts": counts, "sprt": sprt,
    });
    Finished::new(text, summary).with_status(status)
}

impl Job for LengthJob {
    const COMMAND: &str = "stats games";
    const GROUP: Option<Group> = Some(GROUP);
    const STOPS_CLEANLY: bool = false;
    type Summary = serde_json::Value;

    fn work(mut self, _: &Runner) -> Result<Finished, Failure> {
        let sprt = self.bounds.sprt()?;
        if !(0.0..1.0).contains(&self.draw_rate) {
            return Err(Failure::bad_input("--draw-rate must be from 0 to under 1"));
        }
        if !self.elo.iter().all(|elo| elo.is_finite()) {
            return Err(Failure::bad_input("--elo takes finite numbers"));
        }
        if self.elo.is_empty() {
            self.elo.extend(
                [-1.0, 0.0, 0.5, 1.0, 2.0]
                    .map(|share| sprt.elo0() + share * (sprt.elo1() - sprt.elo0())),
            );
        }
        let mut text = format!("SPRT {}\n\n  true Elo   mean games   passes\n", heading(&sprt));
        let mut forecasts = Vec::new();
        for elo in self.elo {
            let forecast = sprt.forecast(elo, self.draw_rate);
            let games = forecast.games.ceil();
            text += &format!("{elo:10.2} {games:12} {:7.1}%\n", 100.0 * forecast.pass_chance);
            forecasts
                .push(json!({ "elo": elo, "games": games, "pass_chance": forecast.pass_chance }));
        }
        Ok(Finished::new(text, json!({ "sprt": sprt, "forecasts": forecasts })))
    }
}
