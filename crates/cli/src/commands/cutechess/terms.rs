//! The flags for the openings, the referee and the SPRT.

use std::{env, num::NonZeroU64};

use plylab_arena::Conditions;
use plylab_stats::{Model, Sprt};

use super::{
    script::Dialect,
    words::{Flag, Refusal},
};

pub(super) fn take_openings(flag: Flag<'_>, conditions: &mut Conditions) -> Result<(), Refusal> {
    let openings = &mut conditions.openings;
    openings.book_in_order = true;
    for setting in flag.settings() {
        match (setting.key, setting.value) {
            ("file", path) => openings.book = Some(path.into()),
            ("order", order @ ("sequential" | "random")) => {
                openings.book_in_order = order != "random"
            }
            ("plies", _) => openings.book_plies = Some(setting.number()?),
            ("start", _) => openings.skip_openings = setting.number::<NonZeroU64>()?.get() - 1,
            // The file shows its own format.
            ("format", "epd" | "pgn") | ("policy", "default" | "round") => {}
            _ => return Err(setting.unsupported()),
        }
    }
    if openings.book.is_none() { Err(flag.refuse("file= is missing")) } else { Ok(()) }
}

pub(super) fn take_adjudication(
    flag: Flag<'_>,
    dialect: Dialect,
    conditions: &mut Conditions,
) -> Result<(), Refusal> {
    let (mut after, mut moves, mut score, mut sides) = (0u16, 1u16, 0u16, 1);
    for setting in flag.settings() {
        match (flag.name, setting.key, setting.value) {
            ("draw", "movenumber", _) => after = setting.number()?,
            (_, "movecount", _) => moves = setting.number()?,
            (_, "score", _) => score = setting.number()?,
            ("resign", "twosided", "true") => sides = 2,
            ("resign", "twosided", "false") => sides = 1,
            _ => return Err(setting.unsupported()),
        }
    }
    let (rules, refuse) = (&mut conditions.adjudication, |cause: String| flag.refuse(cause));
    // In cutechess-cli a zero turns a rule off.
    let is_on = |number| dialect == Dialect::Fastchess || number > 0;
    if flag.name == "draw" {
        let rule = || format!("after={after},moves={moves},score={score},reset=1").parse();
        rules.draw = is_on(after).then(rule).transpose().map_err(refuse)?;
    } else {
        let rule = || format!("moves={moves},score={score},sides={sides}").parse();
        rules.resign = is_on(moves).then(rule).transpose().map_err(refuse)?;
    }
    Ok(())
}

pub(super) fn take_tablebases(flag: Flag<'_>, conditions: &mut Conditions) -> Result<(), Refusal> {
    let rules = &mut conditions.syzygy;
    match (flag.name, flag.words.join(" ").as_str()) {
        ("tb", _) => {
            let paths = flag.text()?;
            rules.folders = env::split_paths(&paths).filter(|it| it != "").collect();
            rules.folders.first().ok_or(flag.refuse("needs a folder"))?;
        }
        ("tbpieces", _) => match flag.number()? {
            0 => rules.most_pieces = None,
            pieces @ 3..=7 => rules.most_pieces = Some(pieces),
            _ => return Err(flag.refuse("tables have from 3 to 7 pieces")),
        },
        ("tbignore50", "") => rules.ignores_fifty_moves = true,
        ("tbadjudicate", kind @ ("BOTH" | "WIN_LOSS" | "DRAW")) => {
            (rules.plays_out_wins, rules.plays_out_draws) = (kind == "DRAW", kind == "WIN_LOSS");
        }
        _ => return Err(flag.refuse("not supported")),
    }
    Ok(())
}

pub(super) fn sprt(flag: Flag<'_>, dialect: Dialect) -> Result<Sprt, Refusal> {
    let mut model = dialect.pick(Model::Logistic, Model::Normalized);
    let mut is_bayesian = false;
    let (mut elo0, mut elo1, mut alpha, mut beta) = (None, None, 0.05, 0.05);
    for setting in flag.settings() {
        match (setting.key, setting.value) {
            ("elo0", _) => elo0 = Some(setting.number()?),
            ("elo1", _) => elo1 = Some(setting.number()?),
            ("alpha", _) => alpha = setting.number()?,
            ("beta", _) => beta = setting.number()?,
            ("model", "logistic") => (model, is_bayesian) = (Model::Logistic, false),
            ("model", "normalized") => (model, is_bayesian) = (Model::Normalized, false),
            ("model", "bayesian") => is_bayesian = true,
            _ => return Err(setting.unsupported()),
        }
    }
    let (elo0, elo1) = elo0.zip(elo1).ok_or(flag.refuse("needs elo0= and elo1="))?;
    let sprt = Sprt::new(model, elo0, elo1, alpha, beta).map_err(|cause| flag.refuse(cause))?;
    Ok(if is_bayesian { sprt.in_bayes_elo() } else { sprt })
}
