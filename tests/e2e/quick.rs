//! The README's main job.

use crate::support::Lab;

fn passes_on_unseen_openings(seed: u64) {
    let lab = Lab::new();
    let ran = lab.run(&format!("run quick --set seed={seed} --out q")).exits(0);
    assert!(lab.path(ran.stdout.lines().last().unwrap()).ends_with("q/report.html"));
    assert!(ran.stdout.contains("passed the SPRT"), "{}", ran.stdout);
    assert!(lab.read("q/report.html").contains("passed</strong> the SPRT"));

    let openings = |stage: &str| -> std::collections::HashSet<u64> {
        let (games, _) =
            plylab_pgn::Reader::new([lab.path(&format!("q/{stage}/games.pgn"))]).collect().unwrap();
        games.iter().map(|game| game.plies().nth(8).unwrap().0.key()).collect()
    };
    let learnt_from = openings("selfplay");
    assert!(learnt_from.len() >= 4_000);
    assert!(
        learnt_from.is_disjoint(&openings("test")) && learnt_from.is_disjoint(&openings("values"))
    );
}

#[test]
fn the_quick_pipeline_passes() {
    passes_on_unseen_openings(1);
}

#[test]
#[ignore = "takes two minutes"]
fn the_quick_pipeline_passes_on_four_more_seeds() {
    (2..=5).for_each(passes_on_unseen_openings);
}
