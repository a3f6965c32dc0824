use std::path::Path;

use super::*;
use crate::evaluation::Shape;
use crate::fit::STRAIGHT;

fn search(
    file: &str,
    text: &[u8],
    terms: &[(&str, usize)],
    is_tapered: bool,
) -> Result<Source, String> {
    let mut next = 0;
    let terms = terms.iter().map(|&(name, size)| {
        next += size;
        let features = next - size..next;
        Term { name: name.into(), features, shape: Shape::Plain, piece: None, curve: STRAIGHT }
    });
    let file = SourceFile::new(Path::new(file), file.into(), text.into());
    Source::search(vec![file], &terms.collect::<Vec<_>>(), is_tapered)
}

/// The text with each middlegame weight 10 times as large, and each endgame weight negated.
fn changed(file: &str, text: &str, terms: &[(&str, usize)], is_tapered: bool) -> String {
    let source = search(file, text.as_bytes(), terms, is_tapered).unwrap();
    assert_eq!(source.rewrite(0, &source.weights()), text.as_bytes());
    let weights: Vec<_> = source.weights().iter().map(|[mg, eg]| [10.0 * mg, -eg]).collect();
    String::from_utf8(source.rewrite(0, &weights)).unwrap()
}

#[test]
fn a_name_is_found_in_each_way_that_languages_define_one() {
    for (file, old, new) in [
        (
            "a.c",
            "const int Pair[2] = {S(1, 2), S(-3, 4)};",
            "const int Pair[2] = {S(10, -2), S(-30, -4)};",
        ),
        (
            "a.c",
            "int Pair[2][2] =\n{\n{1, 2},\n{3, 0}\n};",
            "int Pair[2][2] =\n{\n{10, -2},\n{30, 0}\n};",
        ),
        (
            "a.c",
            "int Pair[6] = {0, S(1,2), S(3,4), 0, 0};",
            "int Pair[6] = {0, S(10,-2), S(30,-4), 0, 0};",
        ),
        ("a.c", "#define Pair {S(1, 2), S(3, 4)}\n5", "#define Pair {S(10, -2), S(30, -4)}\n5"),
        ("a.cpp", "array<P, 2> Pair{P{1, 2}, P{3, 4}};", "array<P, 2> Pair{P{10, -2}, P{30, -4}};"),
        (
            "a.cpp",
            "auto Pair = std::array<P, 2>{S(1, 2), S(3, 4)};",
            "auto Pair = std::array<P, 2>{S(10, -2), S(30, -4)};",
        ),
        ("a.cpp", "P Pair[2]\n{\nS(1, 2), S(3, 4)\n};", "P Pair[2]\n{\nS(10, -2), S(30, -4)\n};"),
        ("a.c", "P Pair[2]\n= {S(1, 2), S(3, 4)};", "P Pair[2]\n= {S(10, -2), S(30, -4)};"),
        (
            "a.rs",
            "const PAIR: [S; 2] = [s!(1, 2i16), s!(1_000, 4)];",
            "const PAIR: [S; 2] = [s!(10, -2i16), s!(10000, -4)];",
        ),
        (
            "a.go",
            "var Pair = [2]Score{{1, 2}, {3, 4}}\nvar n = 5",
            "var Pair = [2]Score{{10, -2}, {30, -4}}\nvar n = 5",
        ),
        (
            "a.py",
            "Pair = [(0.5, 2),  # 7, 8\n (3, 4.125)]",
            "Pair = [(5.00, -2),  # 7, 8\n (30, -4.125)]",
        ),
    ] {
        assert_eq!(changed(file, old, &[("Pair", 2)], true), new);
        let marker = if file == "a.py" { "# plylab: X\n" } else { "// plylab: X\n" };
        let marked = changed(file, &format!("{marker}{old}"), &[("X", 2)], true);
        assert_eq!(marked, format!("{marker}{new}"));
    }
    let phases = changed("a.c", "int T[2][3] = {{1, 2, 3}, {4, 5, 6}};", &[("T", 3)], true);
    assert_eq!(phases, "int T[2][3] = {{10, 20, 30}, {-4, -5, -6}};");
    let plain =
        changed("a.c", "enum { pst_x = 4, Tempo = 7 };", &[("Tempo", 1), ("pst.x", 1)], false);
    assert_eq!(plain, "enum { pst_x = 40, Tempo = 70 };");
}

#[test]
fn columns_stay_and_nothing_but_the_numbers_changes() {
    let text = |rows: &str| {
        format!(
            "\u{feff}/* Mobility = {{S(9, 9)}} */\r\nchar q = '\"', *s = \"Mobility = S(8, 8)\";\r\n\
             const int Mobility[4] = {{ // 3 of é\r\n{rows}\r\n}};\r\n\
             int f() {{ e.Mobility = S(1, 1); return Mobility[3] == S(2, 2); }}"
        )
    };
    let old = text("    S(  1,   2), S( -3, -40),\r\n    S(500, 600), S(  0,   0)");
    let new = text("    S( 10,  -2), S(-30,  40),\r\n    S(5000, -600), S(  0,   0)");
    assert_eq!(changed("a.c", &old, &[("Mobility", 4)], true), new);
}

#[test]
fn markers_find_weights_under_other_names() {
    let text = |[a, b, c, d, e]: [&str; 5]| {
        format!(
            "enum {{\n  // plylab: material mg\n  PAWN_MG = {a},\n  KNIGHT_MG = {b},\n  SEE = 7\n}};\n\
             int eg[2 * 2] = {{0, /* plylab: material eg */ {c}, /* plylab: end */ 0}};\n\
             // plylab: Tempo\nint first = {d};\nint second = {e};\nint Tempo = S(9, 9);"
        )
    };
    let new =
        changed("a.h", &text(["1", "3", "2, 4", "5", "6"]), &[("material", 2), ("Tempo", 1)], true);
    assert_eq!(new, text(["10", "30", "-2, -4", "50", "-6"]));
}

#[test]
fn what_cannot_be_rewritten_is_refused_with_its_line() {
    for (text, message) in [
        ("int B = 1;", "no definition of `A`"),
        ("\nint A[] = {S(1, 2)};", "a.c:2: this is not `A`: it has 1 pairs, and not 2"),
        ("int A[] = {1, 2, 3, 4};", "4 numbers are neither 2 pairs"),
        ("int A[] = {7, S(1, 2), S(3, 4)};", "5 numbers are neither"),
        ("int A[] = {S(1, 2),\n-S(3, 4)};", "`-` on line 2 is arithmetic"),
        ("int A[] = {S(1, 2), S(3-1, 4)};", "`-1` on line 1 is arithmetic"),
        ("int A[] = {S(1, 2), S(B-1, 4)};", "`-1` on line 1 is arithmetic"),
        ("int A[] = {S(1, 2), S(0x3, 4)};", "`0x3` on line 1 is not a decimal"),
        ("A = {{1, 2}, {3, 4}};\nA = {{1, 2}, {3, 4}};", "a.c:1 and a.c:2 both set `A`"),
        ("// plylab: A mg\nint x[] = {1, 2};", "a.c:1: there is no `plylab: A eg`"),
        ("// plylab: A mg\nx = {1, 2};\n// plylab: A mg\ny = {1, 2};", "both mark `A`"),
        ("// plylab: A mg\nint x[] = {1, 2, 3};", "it has 3 numbers, and not 2"),
        ("int A[] = {B, C};\nA = {{1, 2}, {3, 4}};", "a.c:1 and a.c:2 both set `A`"),
        ("return A({1, 2}, {3, 4});", "no definition of `A`"),
        ("int A[] = {S(B[1], 2), S(3, 4)};", "3 numbers are neither"),
        ("int A[] = {S(max(B, 1), 2), S(3, 4)};", "`B` on line 1 is a name"),
        ("A = [S { mg: 1, eg: 2 }, S { eg: 4, mg: 3 }];", "`eg` on line 1 comes first"),
        ("x = {{1, 2}, {3, 4}}; // plylab: A\ny = {{5, 6}, {7, 8}};", "this one ends a line"),
        ("// plylab: A mg\nx = B;\ny = {1, 2};", "it has 0 numbers"),
        ("// plylab: B", "a.c:1: the tracer has no term `B`"),
        ("// plylab: A opening", "a marker is"),
    ] {
        let error = search("a.c", text.as_bytes(), &[("A", 2)], true).err().unwrap_or_default();
        assert!(error.contains(message), "{text}: {error}");
    }
    let shared = search("a.c", b"// plylab: A\nint B = 1;", &[("A", 1), ("B", 1)], false);
    assert!(shared.is_err_and(|error| error.contains("`A` and `B` take the same numbers")));
}

#[test]
fn any_soup_of_tokens_is_refused_or_reads_back_what_was_written() {
    const WORDS: [&str; 20] = [
        "A",
        "A =",
        "S(1, 2)",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ",",
        ";",
        "\n",
        "0",
        " -7",
        "2.5f",
        "/*",
        "\"",
        "#define A",
        "// plylab: A\n",
        ":",
    ];
    let (mut rng, mut found) = (plylab_stats::Rng::new(1), 0);
    for _ in 0..3_000 {
        let text =
            (0..rng.index(9)).map(|_| WORDS[rng.index(WORDS.len())]).collect::<Vec<_>>().join(" ");
        let Ok(source) = search("a.c", text.as_bytes(), &[("A", 1)], true) else { continue };
        let again = search("a.c", &source.rewrite(0, &[[123.0, -45.0]]), &[("A", 1)], true);
        assert_eq!(again.map(|source| source.weights()), Ok(vec![[123.0, -45.0]]), "{text}");
        found += 1;
    }
    assert!(found > 20, "{found}");
}
