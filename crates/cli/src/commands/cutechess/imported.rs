//! A `config.json` that fastchess wrote, as the flags that say the same. Those that plylab lacks are
//! then refused by name, as on a command line.

use serde_json::Value;

/// A part of the file, and the flag that its values are settings of.
struct Section {
    part: &'static str,
    flag: &'static str,
    /// Each key in the file with the flag's name for it. The flag's bare value has none.
    keys: &'static [(&'static str, &'static str)],
}

const fn section(
    part: &'static str,
    flag: &'static str,
    keys: &'static [(&'static str, &'static str)],
) -> Section {
    Section { part, flag, keys }
}

#[rustfmt::skip]
const SECTIONS: &[Section] = &[
    section("/resign", "-resign", &[("move_count", "movecount="), ("score", "score="), ("twosided", "twosided=")]),
    section("/draw", "-draw", &[("move_number", "movenumber="), ("move_count", "movecount="), ("score", "score=")]),
    section("/maxmoves", "-maxmoves", &[("move_count", "")]),
    section("/tb_adjudication", "-tb", &[("syzygy_dirs", "")]),
    section("/tb_adjudication", "-tbpieces", &[("max_pieces", "")]),
    section("/sprt", "-sprt", &[("elo0", "elo0="), ("elo1", "elo1="), ("alpha", "alpha="), ("beta", "beta="), ("model", "model=")]),
    section("/epd", "-epdout", &[("file", "file="), ("append_file", "append=")]),
    section("/log", "-log", &[("file", "file="), ("append_file", "append="), ("compress", "compress=")]),
    section("/opening", "-openings", &[("file", "file="), ("order", "order="), ("plies", "plies="), ("start", "start=")]),
    section("/pgn", "-pgnout", &[
        ("file", "file="), ("append_file", "append="), ("min", "min="), ("notation", "notation="),
        ("track_nodes", "nodes="), ("track_seldepth", "seldepth="), ("track_timeleft", "timeleft="),
        ("track_nps", "nps="), ("track_hashfull", "hashfull="), ("track_tbhits", "tbhits="),
        ("track_latency", "latency="), ("track_pv", "pv="), ("additional_lines_rgx", "match_line="),
    ]),
];

/// Single values, each with its flag and what comes before it there.
const VALUES: [(&str, &str, &str); 16] = [
    ("/games", "-games", ""),
    ("/rounds", "-rounds", ""),
    ("/seed", "-srand", ""),
    ("/wait", "-wait", ""),
    ("/concurrency", "-concurrency", ""),
    ("/variant", "-variant", ""),
    ("/type", "-tournament", ""),
    ("/gauntlet_seeds", "-seeds", ""),
    ("/ratinginterval", "-ratinginterval", ""),
    ("/scoreinterval", "-scoreinterval", ""),
    ("/output", "-output", "format="),
    ("/report_penta", "-report", "penta="),
    ("/config_name", "-config", "outname="),
    ("/pgn/event_name", "-event", ""),
    ("/pgn/site", "-site", ""),
    ("/pgn/crc", "-crc32", "pgn="),
];

const SWITCHES: [(&str, &str); 6] = [
    ("/noswap", "-noswap"),
    ("/reverse", "-reverse"),
    ("/affinity", "-use-affinity"),
    ("/check_mate_pvs", "-check-mate-pvs"),
    ("/show_latency", "-show-latency"),
    ("/tb_adjudication/ignore_50_move_rule", "-tbignore50"),
];

/// The words of a value: none if it is unset, and several for a list. Choices are stored as numbers.
fn words(key: &str, value: &Value) -> Vec<String> {
    let choices: &[&str] = match key {
        "order" => &["random", "sequential"],
        "notation" => &["san", "lan", "uci"],
        "/variant" => &["standard", "fischerandom"],
        "/type" => &["roundrobin", "gauntlet"],
        "/output" => &["fastchess", "cutechess"],
        _ => &[],
    };
    match value {
        _ if value.is_null() || value == "" || (key == "plies" && value == -1) => Vec::new(),
        _ if let Some(&choice) = value.as_u64().and_then(|it| choices.get(it as usize)) => {
            vec![choice.into()]
        }
        Value::Array(items) => items.iter().flat_map(|item| words(key, item)).collect(),
        Value::String(text) => vec![text.clone()],
        _ => vec![value.to_string()],
    }
}

fn settings(part: &Value, keys: &[(&str, &str)]) -> Vec<String> {
    let setting = |&(key, name): &(&str, &str)| -> Vec<String> {
        words(key, &part[key]).iter().map(|word| format!("{name}{word}")).collect()
    };
    keys.iter().flat_map(setting).collect()
}

pub(super) fn args(json: &Value, resumes: bool) -> Result<Vec<String>, String> {
    let engines = json["engines"].as_array().ok_or("it has no list of `engines`")?;
    let has_games = |stats: &Value| {
        ["wins", "losses", "draws"].iter().any(|key| stats[key].as_u64().is_some_and(|n| n > 0))
    };
    if resumes && json["stats"].as_object().is_some_and(|all| all.values().any(has_games)) {
        return Err("fastchess's results come without their games, so plylab cannot go on from \
                    them; add stats=false to start again with its settings"
            .into());
    }
    let at = |pointer| json.pointer(pointer).unwrap_or(&Value::Null);
    let mut args: Vec<String> = engines.iter().flat_map(engine).collect();
    let mut add = |flag: &str, words: Vec<String>| {
        if !words.is_empty() {
            args.push(flag.into());
            args.extend(words);
        }
    };
    for Section { part, flag, keys } in SECTIONS {
        if at(part)["enabled"] == true || !words("file", &at(part)["file"]).is_empty() {
            add(flag, settings(at(part), keys));
        }
    }
    for (pointer, flag, name) in VALUES {
        // The default name is most likely this very file's, which is not plylab's to replace.
        if at(pointer) != super::config::DEFAULT_NAME {
            add(flag, words(pointer, at(pointer)).iter().map(|it| format!("{name}{it}")).collect());
        }
    }
    let switches = SWITCHES.into_iter().filter(|(pointer, _)| at(pointer) == true);
    args.extend(switches.map(|(_, flag)| flag.to_owned()));
    Ok(args)
}

fn engine(engine: &Value) -> Vec<String> {
    let mut args = vec!["-engine".to_owned()];
    args.extend(settings(
        engine,
        &[("cmd", "cmd="), ("name", "name="), ("dir", "dir="), ("args", "args=")],
    ));
    args.extend((engine["restart"] == true).then(|| "restart=on".to_owned()));
    let (limit, clock) = (&engine["limit"], &engine["limit"]["tc"]);
    let set = |value: &Value| value.as_f64().filter(|&number| number != 0.0);
    let seconds = |key| set(&clock[key]).map(|milliseconds| milliseconds / 1000.0);
    let period = set(&clock["moves"]).map(|moves| format!("{moves}/")).unwrap_or_default();
    let (time, increment) = (seconds("time"), seconds("increment"));
    let limits = [
        time.or(increment).map(|_| {
            format!("tc={period}{}+{}", time.unwrap_or_default(), increment.unwrap_or_default())
        }),
        seconds("fixed_time").map(|time| format!("st={time}")),
        set(&clock["timemargin"]).map(|margin| format!("timemargin={margin}")),
        set(&limit["nodes"]).map(|nodes| format!("nodes={nodes}")),
        set(&limit["plies"]).map(|plies| format!("plies={plies}")),
    ];
    args.extend(limits.into_iter().flatten());
    for option in engine["options"].as_array().into_iter().flatten() {
        let [name, value] = [0, 1].map(|place| words("", &option[place]).concat());
        args.push(format!("option.{name}={value}"));
    }
    args
}
