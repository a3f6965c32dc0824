//! Bench counts, as commit messages state them and as engines print them.

/// Within a sentence, a smaller number after `bench` is no count, as in "bench 2 times faster".
const LEAST_IN_A_SENTENCE: u64 = 1_000;

/// The last count in a commit message: `bench 1234567` anywhere, or `Nodes: 1234567` on its own line.
/// OpenBench takes `nodes` anywhere too, which would take the terms of a test for a count.
pub(super) fn stated(message: &str) -> Option<u64> {
    message.lines().rev().find_map(|line| match &words(&line.to_lowercase())[..] {
        ["bench", count] | ["bench", count, "nodes"] | ["nodes", count] => number(count),
        words => words
            .windows(2)
            .rev()
            .filter(|pair| pair[0] == "bench")
            .find_map(|pair| number(pair[1]).filter(|&count| count >= LEAST_IN_A_SENTENCE)),
    })
}

/// The total that an engine's `bench` printed: `123 nodes`, `Nodes searched: 123` or `Bench: 123`.
pub(super) fn printed(output: &str) -> Option<u64> {
    output.lines().rev().find_map(|line| {
        let line = line.to_lowercase();
        let words = words(&line);
        if words.first() == Some(&"info") && words.get(1) != Some(&"string") {
            return None;
        }
        let label = words.iter().rposition(|word| ["nodes", "searched", "bench"].contains(word))?;
        let before = label.checked_sub(1).and_then(|at| number(words[at]));
        let after = words.get(label + 1).and_then(|word| number(word));
        // A line puts all its labels either after their numbers or before them.
        if number(words.last()?).is_none() { before.or(after) } else { after }
    })
}

fn words(line: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || ":=|;()[]".contains(c);
    line.split(is_separator)
        .map(|word| word.trim_end_matches([',', '.']))
        .filter(|word| !word.is_empty())
        .collect()
}

fn number(word: &str) -> Option<u64> {
    word.replace([',', '_', '\''], "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_states_a_count_anywhere() {
        assert_eq!(stated("Tune LMR (bench 4712345)"), Some(4_712_345));
        assert_eq!(
            stated("Prune more, bench: 4,712,345. Passed\n\nTerms nodes=5000, seed 1"),
            Some(4_712_345)
        );
        assert_eq!(stated("Prune more\n\nBENCH : 4,712,345\nCloses #1"), Some(4_712_345));
        assert_eq!(stated("Bench: 1\n\nbench 22"), Some(22));
        assert_eq!(stated("Make bench 2 times faster\n\nBench: unchanged"), None);
    }

    #[test]
    fn the_total_is_found_in_the_usual_forms() {
        for output in [
            "info depth 9 nodes 5\n1234 nodes 999 nps\n",
            "Total time (ms) : 7\nNodes searched  : 1234\nNodes/second    : 999",
            "[# 1] 10 cp 55 nodes 9 nps\nOVERALL:   1234 nodes   999 nps",
            "Time: 7ms\nNodes: 1,234\nNPS: 999",
            "Bench: 1234",
            "1234 nodes, 999 nps",
            "Bench: 1234 nodes (999 nps)",
            "time 7 nodes 1234 nps 999",
        ] {
            assert_eq!(printed(output), Some(1234), "{output}");
        }
        assert_eq!(printed("unknown command: bench"), None);
    }
}
