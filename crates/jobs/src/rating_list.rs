//! A rating list as text.

use plylab_stats::ratings::{Bound, RatingList};

/// A table of the players, and a line on the games.
pub fn text(list: &RatingList) -> String {
    let width = list
        .players
        .iter()
        .map(|player| player.name.chars().count())
        .fold("Player".len(), usize::max);
    let mut text =
        format!("   #  {:width$}      Elo       ±    Games   Score   Draws  LOS next\n", "Player");
    for group in list.players.chunk_by(|a, b| a.group == b.group) {
        if group.len() < list.players.len() {
            text += &format!("Group {}\n", group[0].group);
        }
        for (rank, player) in (1..).zip(group) {
            let mark = match player.bound {
                Some(Bound::AtLeast) => "≥",
                Some(Bound::AtMost) => "≤",
                Some(Bound::Loose) => "~",
                None => "",
            };
            // A name must not be able to move the cursor.
            let name = player.name.replace(char::is_control, " ");
            let los =
                player.los_next.map(|los| format!("{:9.1}%", 100.0 * los)).unwrap_or_default();
            text += &format!(
                "{rank:4}  {name:width$} {:>8} {:7.1} {:8} {:6.1}% {:6.1}%{los}\n",
                format!("{mark}{:.1}", player.elo),
                player.elo_ci95[1] - player.elo,
                player.games,
                100.0 * player.score,
                100.0 * player.draws as f64 / player.games as f64,
            );
        }
    }
    let draws = list.players.iter().map(|player| player.draws).sum::<u64>() / 2;
    let advantage = list.first_move_advantage;
    let anchors: Vec<String> = list.anchors.iter().map(ToString::to_string).collect();
    let anchors = match anchors.join(", ").replace(char::is_control, " ") {
        none if none.is_empty() => none,
        anchors => format!(", and take in the doubt of the anchors: {anchors}"),
    };
    text + &format!(
        "\n{} games, {} of them in pairs. Moving first is worth {:.1} ± {:.1} Elo, and {:.1}% were drawn.\n\
         Intervals are 95%{anchors}.",
        list.games,
        2 * list.pairs,
        advantage.value,
        advantage.margin(),
        100.0 * draws as f64 / list.games as f64
    )
}
