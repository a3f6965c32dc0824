//! Rows of text in columns.

/// A column of which every cell is empty is left out. The last one is not padded.
pub(crate) fn table<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> String {
    let width = |column: usize| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        (widest > 0).then(|| widest.max(headings[column].len()))
    };
    let widths: Vec<_> = (0..N).map(width).collect();
    let line = |cells: &[String; N]| {
        let shown = cells.iter().zip(&widths).filter_map(|(cell, width)| Some((cell, (*width)?)));
        let line: String = shown.map(|(cell, width)| format!("{:width$}  ", plain(cell))).collect();
        line.trim_end().to_owned() + "\n"
    };
    std::iter::once(&headings.map(String::from)).chain(rows).map(line).collect()
}

/// Somebody's text must not be able to move the cursor.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}
