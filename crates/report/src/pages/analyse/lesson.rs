//! What one person does worse, or better, than others of their rating.

use plylab_formats::analyse::Reason;
use plylab_formats::lesson::{Comparison, Peers, Person, Skill, Standing};

use super::{faults, seats::in_percent};
use crate::kit::{Html, Render, Section, Table, html, number};

/// With fewer games, only a gross weakness would show.
const ENOUGH_GAMES: u64 = 50;

struct Words {
    /// The slip, as a row of the table.
    label: &'static str,
    /// Completes "the thing to work on is".
    lesson: &'static str,
    /// What the slips are a share of.
    chances: &'static str,
    remedy: &'static str,
}

fn words(skill: Skill) -> Words {
    let of = faults::remedy;
    let (label, lesson, chances, remedy) = match skill {
        Skill::HungPiece => {
            ("Leaves a piece to be taken", "keeping pieces safe", "moves", of(Reason::HungPiece))
        }
        Skill::MissedCapture => {
            ("Misses a free piece", "taking free pieces", "chances", of(Reason::MissedCapture))
        }
        Skill::AllowedFork => {
            ("Allows a fork", "seeing forks coming", "moves", of(Reason::AllowedFork))
        }
        Skill::MissedFork => ("Misses a fork", "finding forks", "chances", of(Reason::MissedFork)),
        Skill::AllowedMate => {
            ("Allows mate in one", "keeping the king safe", "moves", of(Reason::AllowedMate))
        }
        Skill::MissedMate => {
            ("Misses mate in one", "finding mate in one", "chances", of(Reason::MissedMate))
        }
        Skill::Tactics => (
            "Makes a simple slip",
            "simple tactics",
            "moves",
            "Before each move, look at every check and capture for both sides.",
        ),
        Skill::Opening => (
            "Slips in the opening",
            "the opening",
            "moves",
            "Play the first ten moves as carefully as the rest, and look up the lines that went wrong.",
        ),
        Skill::Endgame => (
            "Slips in the endgame",
            "the endgame",
            "moves",
            "An open board has long lines: before each move, see what your opponent’s pieces reach.",
        ),
        Skill::Clock => (
            "Slips when short of time",
            "play on a low clock",
            "moves",
            "Keep a fifth of the clock for the end, or play with an increment.",
        ),
        Skill::LostOnTime => (
            "Loses on time",
            "using the clock",
            "games",
            "Look at the clock every few moves, and make the plain moves quickly.",
        ),
        Skill::Conversion => (
            "Fails to win when a piece up",
            "winning when ahead",
            "such games",
            "When you are ahead, trade pieces, and ask first what your opponent threatens.",
        ),
    };
    Words { label, lesson, chances, remedy }
}

/// The skills that stand so, the clearest first. Simple slips as a whole count only if no one kind does.
fn standing(person: &Person, standing: Standing) -> Vec<&Comparison> {
    let mut found: Vec<_> = person.skills.iter().filter(|it| it.standing == standing).collect();
    if found.len() > 1 {
        found.retain(|it| it.skill != Skill::Tactics);
    }
    if standing == Standing::Better {
        found.reverse();
    }
    found
}

pub(super) fn can_tell(person: &Person) -> bool {
    person.skills.iter().any(|it| it.standing != Standing::Unknown)
}

/// `others rated about 500 in chess.com rapid`.
fn others(person: &Person, peers: Peers) -> String {
    match (peers, person.rating, &person.pools[..]) {
        (Peers::Opponents, ..) => "their opponents".into(),
        (_, Some(rating), [pool]) => {
            format!("others rated about {} in {pool}", (u32::from(rating) + 25) / 50 * 50)
        }
        _ => "others of the same rating".into(),
    }
}

fn usual_peers(person: &Person) -> Peers {
    let has_band = person.skills.iter().any(|it| it.peers == Peers::RatingBand);
    if has_band { Peers::RatingBand } else { Peers::Opponents }
}

fn decimals(comparison: &Comparison) -> usize {
    usize::from(comparison.usual < 0.1)
}

/// `Misses a fork: 40 of 50 chances, or 80% (66 to 89), against 41% for their opponents.`
fn evidence(person: &Person, comparison: &Comparison) -> String {
    let (Words { label, chances, .. }, share) =
        (words(comparison.skill), in_percent(comparison.share));
    let decimals = decimals(comparison);
    format!(
        "{label}: {} of {} {chances}, or {}% ({}), against {} for {}.",
        number::count(comparison.slips),
        number::count(comparison.chances),
        number::fixed(share.value, decimals),
        number::interval(share.ci95, decimals),
        number::percent(comparison.usual, decimals),
        others(person, comparison.peers)
    )
}

/// The sentence after the accuracy.
pub(super) fn headline(person: &Person) -> Html {
    if let Some(weakest) = standing(person, Standing::Worse).first() {
        let (Words { label, lesson, chances, .. }, decimals) =
            (words(weakest.skill), decimals(weakest));
        return html!(
            "The thing to work on is <strong>{}</strong>: this player {} in {} of {}, against {} for {}.",
            lesson,
            label.to_lowercase(),
            number::percent(weakest.share.value, decimals),
            chances,
            number::percent(weakest.usual, decimals),
            others(person, weakest.peers)
        );
    }
    if person.is_chosen_by_result {
        return html!(
            "They were chosen by their results, so they are not compared with other players’."
        );
    } else if !can_tell(person) {
        return html!("There is too little here to compare with other players.");
    }
    let caution = (person.games < ENOUGH_GAMES)
        .then_some(", though so few games would show only a large one");
    html!(
        "<strong>No weakness stands out</strong> against {}{}.",
        others(person, usual_peers(person)),
        caution
    )
}

/// The same in a few words, for a club's table.
pub(super) fn in_brief(person: &Person) -> Html {
    let lessons: Vec<_> =
        standing(person, Standing::Worse).iter().map(|it| words(it.skill).lesson).collect();
    match &lessons[..] {
        [] if can_tell(person) => html!("<span class=muted>nothing stands out</span>"),
        [] if person.is_chosen_by_result => html!("<span class=muted>not compared</span>"),
        [] => html!("<span class=muted>too few games</span>"),
        _ => lessons.join("; ").render(),
    }
}

pub(super) fn weakest(person: &Person) -> Option<&'static str> {
    standing(person, Standing::Worse).first().map(|it| words(it.skill).lesson)
}

/// Each weakness with its remedy.
pub(super) fn advice(person: &Person) -> Vec<Html> {
    let item = |comparison: &Comparison| {
        let Words { lesson, remedy, .. } = words(comparison.skill);
        let (first, rest) = lesson.split_at(1);
        html!(
            "<strong>{}{}.</strong> {} {}",
            first.to_uppercase(),
            rest,
            evidence(person, comparison),
            remedy
        )
    };
    standing(person, Standing::Worse).into_iter().map(item).collect()
}

pub(super) fn section(person: &Person) -> Option<Section> {
    let mut skills: Vec<_> = person.skills.iter().collect();
    skills.sort_by_key(|comparison| comparison.skill);
    let mut table = Table::new(["Slip", "Times", "Share %", "Others %", "Verdict"]);
    let peers = usual_peers(person);
    for comparison in &skills {
        let (Words { label, chances, .. }, share) =
            (words(comparison.skill), in_percent(comparison.share));
        let decimals = decimals(comparison);
        table.row([
            label.render(),
            html!(
                "{}<br><small>of {} {}</small>",
                number::count(comparison.slips),
                number::count(comparison.chances),
                chances
            ),
            html!(
                "{}<br><small>{}</small>",
                number::fixed(share.value, decimals),
                number::interval(share.ci95, decimals)
            ),
            html!(
                "{}{}",
                number::fixed(100.0 * comparison.usual, decimals),
                (comparison.peers != peers).then_some("†")
            ),
            match comparison.standing {
                Standing::Worse => html!("<strong class=bad>worse</strong>"),
                Standing::Better => html!("<strong class=good>better</strong>"),
                Standing::Usual => html!("no clear difference"),
                Standing::Unknown => html!("<span class=muted>too few to tell</span>"),
            },
        ]);
    }
    let who = match peers {
        Peers::RatingBand => format!("The others are players of the same rating in {}.", person.pools.join(" and ")),
        Peers::Opponents => "The others are the opponents in these games, since no figures ship for this site, time \
                             class and rating. That is a fair test only if they were about as strong."
            .into(),
    };
    let strength = standing(person, Standing::Better).first().map(|it| {
        html!(
            " A strength is <strong>{}</strong>. {}",
            words(it.skill).lesson,
            evidence(person, it)
        )
    });
    let dagger = (skills.iter().any(|it| it.peers != peers))
        .then_some(" † The opponents in these games, since no figure ships for it.");
    let section = Section::new("Beside other players").text(html!("{}{}", who, strength)).with(table).note(html!(
        "These are counted on the board with no engine, mostly while neither side is over five pawns ahead, so they differ from \
         the judge’s marks, and a sound sacrifice may count as a slip, for everyone alike. \
         A simple slip is any of the first six. Short of time means under a fifth of the clock. A \
         verdict takes a difference of a fifth that chance is unlikely to give; one on a phase or the clock has to \
         go beyond the player’s slips at other times.{}",
        dagger
    ));
    (!skills.is_empty() && !person.is_chosen_by_result).then_some(section)
}
