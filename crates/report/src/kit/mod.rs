//! What pages are made of. Text is escaped wherever it enters, and charts follow the colour scheme.
//!
//! ```no_run
//! # #![allow(deprecated)]
//! use plylab_report::kit::{Bars, Figure, Folder, Page, Section, Table, Tone, html, number};
//! use polars::prelude::{col, len};
//!
//! #[derive(serde::Deserialize)]
//! struct Ending { ending: String, games: u64 }
//!
//! fn page(folder: &Folder) -> plylab_report::Result<Page> {
//!     let query = folder.scan("games")?.group_by([col("ending")]).agg([len().alias("games")]);
//!     let endings: Vec<Ending> = folder.rows(query)?;
//!
//!     let mut bars = Bars::new("Games");
//!     let mut table = Table::new(["Ending", "Games"]);
//!     for Ending { ending, games } in &endings {
//!         bars.bar(ending, *games as f64, number::count(*games));
//!         table.row([ending, &number::count(*games)]);
//!     }
//!     let answer = html!("Games ended in <strong>{}</strong> ways.", endings.len());
//!     Ok(Page::new("Endings", answer)
//!         .figure(Figure::new("Endings", endings.len()).note("in all").tone(Tone::Good))
//!         .section(Section::new("How games ended").text("By count.").with(bars).folded("Table", table)))
//! }
//! ```

mod chart;
mod folder;
mod markup;
pub mod number;
mod page;
mod table;

pub use chart::{Bars, Colour, HeatMap, Intervals, Lines};
pub use folder::Folder;
pub use markup::{Html, Render};
pub use page::{Figure, Page, Section, Tone};
pub use table::Table;

pub use crate::html;
