//! Tables. A wide one scrolls sideways within the page.

use serde_json::Value;

use super::{Html, Render, html, number};

/// A table whose first column names each row. Columns that are mostly numbers are set to the right.
#[derive(Debug)]
pub struct Table {
    headings: Vec<Html>,
    rows: Vec<Vec<Html>>,
}

impl Table {
    /// A table with these column headings and no rows yet.
    pub fn new(headings: impl IntoIterator<Item = impl Render>) -> Self {
        Self {
            headings: headings.into_iter().map(|cell| cell.render()).collect(),
            rows: Vec::new(),
        }
    }

    /// Every value of a JSON document beside its dotted key.
    pub fn of_json(document: &Value) -> Self {
        let mut table = Self::new(["Key", "Value"]);
        table.add_json("", document);
        table
    }

    /// Adds a row. To mix text and markup in one, make each cell with [`html!`](super::html).
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Render>) {
        self.rows.push(cells.into_iter().map(|cell| cell.render()).collect());
    }

    fn add_json(&mut self, key: &str, value: &Value) {
        let inner = |name: &str| format!("{key}.{name}").trim_start_matches('.').to_owned();
        match value {
            Value::Null => {}
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.add_json(&inner(name), value);
                }
            }
            Value::Array(items) if items.iter().all(Value::is_object) => {
                for (number, value) in (1..).zip(items) {
                    self.add_json(&inner(&number.to_string()), value);
                }
            }
            Value::String(text) => self.row([key, text]),
            _ => self.row([key, &value.to_string()]),
        }
    }

    fn is_numeric(&self, column: usize) -> bool {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        let is_number = |cell: &&Html| {
            let text = cell.plain_text();
            let digits = text.trim_start_matches(['+', '-', '−', '±', '≥', '≤', '<', '>', ' ']);
            digits.is_empty()
                || text == number::NONE
                || digits.starts_with(|first: char| first.is_ascii_digit())
        };
        column > 0 && 2 * cells.clone().filter(is_number).count() > cells.count()
    }
}

impl Render for Table {
    fn render(&self) -> Html {
        let classes: Vec<_> = (0..self.headings.len())
            .map(|column| self.is_numeric(column).then(|| html!(" class=n")))
            .collect();
        let headings: Html = (classes.iter().zip(&self.headings))
            .map(|(class, heading)| html!("<th{}>{}</th>", class, heading))
            .collect();
        let rows = self.rows.iter().map(|row| {
            let cells: Html = (classes.iter().zip(row))
                .map(|(class, cell)| html!("<td{}>{}</td>", class, cell))
                .collect();
            html!("<tr>{}</tr>\n", cells)
        });
        html!(
            "<div class=table tabindex=0><table><thead><tr>{}</tr></thead>\n<tbody>{}</tbody></table></div>\n",
            headings,
            rows.collect::<Html>()
        )
    }
}
