//! The frame of a report: the answer, its key figures, and sections.

use plylab_store::Manifest;

use super::{Html, Render, Table, html, number};
use crate::STYLE;

/// Further warnings are folded away, so that they do not push the figures off the screen.
const OPEN_WARNINGS: usize = 3;

/// A whole report.
#[derive(Debug)]
pub struct Page {
    pub(crate) title: String,
    preface: Option<Html>,
    pub(crate) answer: Html,
    pub(crate) figures: Vec<Figure>,
    pub(crate) warnings: Vec<Html>,
    pub(crate) sections: Vec<Section>,
}

impl Page {
    /// A page with a short title, and the sentence that answers the run's question.
    pub fn new(title: impl Into<String>, answer: impl Render) -> Self {
        Self {
            title: title.into(),
            preface: None,
            answer: answer.render(),
            figures: Vec::new(),
            warnings: Vec::new(),
            sections: Vec::new(),
        }
    }

    /// Puts before the answer what a newcomer needs in order to read it.
    #[must_use]
    pub(crate) fn preface(self, text: impl Render) -> Self {
        Self { preface: Some(html!("<p>{}</p>\n", text)), ..self }
    }

    /// Adds a key figure under the answer.
    #[must_use]
    pub fn figure(mut self, figure: Figure) -> Self {
        self.figures.push(figure);
        self
    }

    /// Adds reasons to doubt the answer, shown right below it.
    #[must_use]
    pub fn warnings(mut self, warnings: impl IntoIterator<Item = impl Render>) -> Self {
        self.warnings.extend(warnings.into_iter().map(|warning| warning.render()));
        self
    }

    /// Adds a section, or nothing when given `None`.
    #[must_use]
    pub fn section(mut self, section: impl Into<Option<Section>>) -> Self {
        self.sections.extend(section.into());
        self
    }

    /// This page as a section of another, with its own sections one level down.
    pub(crate) fn into_section(self, manifest: &Manifest) -> Section {
        let parts: Html = self.sections.iter().map(|part| part.at_level(3)).collect();
        Section::new(&self.title)
            .with(html!("{}<p class=lead>{}</p>\n", self.preface, self.answer))
            .with(self.under_the_answer())
            .with(parts)
            .with(provenance(manifest))
    }

    fn under_the_answer(&self) -> Html {
        let (first, rest) = self.warnings.split_at(self.warnings.len().min(OPEN_WARNINGS));
        let mut markup: Html = first.iter().map(warning).collect();
        if !rest.is_empty() {
            let label = number::counted(rest.len() as u64, "more warning");
            markup.push(folded(&label, rest.iter().map(warning).collect::<Html>()));
        }
        if !self.figures.is_empty() {
            markup.push(html!("<dl class=figures>{}</dl>\n", self.figures));
        }
        markup
    }

    pub(crate) fn document(&self, manifest: &Manifest) -> String {
        let (mut contents, mut sections) = (Html::default(), Html::default());
        for (number, section) in (1u32..).zip(&self.sections) {
            contents.push(html!("<a href=\"#s{}\">{}</a>", number, section.title));
            sections.push(html!("<section id=s{}>{}</section>\n", number, section.at_level(2)));
        }
        html!(
            "<!doctype html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=Content-Security-Policy \
             content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
             <title>{0} · plylab</title>\n<style>\n{1}</style>\n</head>\n<body>\n\
             <header><h1>{0}</h1>\n{7}<p class=answer>{2}</p>\n{3}<nav>{4}</nav></header>\n\
             <main>\n{5}</main>\n<footer>{6}</footer>\n</body>\n</html>\n",
            self.title,
            Html::trusted(STYLE.to_owned()),
            self.answer,
            self.under_the_answer(),
            (self.sections.len() > 2).then_some(contents),
            sections,
            provenance(manifest),
            self.preface,
        )
        .to_string()
    }
}

fn warning(text: impl Render) -> Html {
    html!("<p class=warning role=note>{}</p>\n", text)
}

fn folded(label: &str, contents: impl Render) -> Html {
    html!("<details><summary>{}</summary>{}</details>\n", label, contents)
}

/// What it takes to repeat the run.
fn provenance(manifest: &Manifest) -> Html {
    const HASH_DIGITS: usize = 12;
    let mut table = Table::of_json(&manifest.settings);
    for (key, list) in [("engine", &manifest.engines), ("input", &manifest.inputs)] {
        for item in list {
            let hash: String = item.hash.chars().take(HASH_DIGITS).collect();
            table.row([key.render(), html!("{} <code>{}</code>", item.name, hash)]);
        }
    }
    let label = format!(
        "Settings of this {} run: plylab {}, seed {}",
        manifest.kind, manifest.plylab, manifest.seed
    );
    html!("<div class=settings>{}</div>", folded(&label, table))
}

/// Whether a figure is good news.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Tone {
    #[default]
    Neutral,
    Good,
    Bad,
}

/// One large number with its label.
#[derive(Debug)]
pub struct Figure {
    label: String,
    value: Html,
    note: Html,
    tone: Tone,
}

impl Figure {
    /// A figure with no note.
    pub fn new(label: impl Into<String>, value: impl Render) -> Self {
        Self {
            label: label.into(),
            value: value.render(),
            note: Html::default(),
            tone: Tone::Neutral,
        }
    }

    /// Sets the small line under the number, which is the place for its interval.
    #[must_use]
    pub fn note(self, note: impl Render) -> Self {
        let note = note.render();
        Self { note, ..self }
    }

    /// Colours the number.
    #[must_use]
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

impl Render for Figure {
    fn render(&self) -> Html {
        let class = match self.tone {
            Tone::Neutral => "value",
            Tone::Good => "value good",
            Tone::Bad => "value bad",
        };
        html!(
            "<div><dt>{}</dt><dd class=\"{}\">{}</dd><dd>{}</dd></div>",
            self.label,
            class,
            self.value,
            self.note
        )
    }
}

/// A heading and what stands under it.
#[derive(Debug)]
pub struct Section {
    pub(crate) title: String,
    body: Html,
}

impl Section {
    /// An empty section.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), body: Html::default() }
    }

    /// Adds a table, a chart or any markup. `None` adds nothing.
    #[must_use]
    pub fn with(mut self, block: impl Render) -> Self {
        self.body.push(block);
        self
    }

    /// Adds a paragraph.
    #[must_use]
    pub fn text(self, text: impl Render) -> Self {
        self.with(html!("<p>{}</p>\n", text))
    }

    /// Adds a paragraph in small print: a method, or how to read a chart.
    #[must_use]
    pub fn note(self, text: impl Render) -> Self {
        self.with(html!("<p class=note>{}</p>\n", text))
    }

    /// Adds a paragraph that stands out.
    #[must_use]
    pub fn warning(self, text: impl Render) -> Self {
        self.with(warning(text))
    }

    /// Adds a minor heading.
    #[must_use]
    pub fn heading(self, text: impl Render) -> Self {
        self.with(html!("<h4>{}</h4>\n", text))
    }

    /// Adds a bulleted list.
    #[must_use]
    pub fn list(self, items: impl IntoIterator<Item = impl Render>) -> Self {
        let items = items.into_iter().map(|item| html!("<li>{}</li>\n", item));
        self.with(html!("<ul>{}</ul>\n", items.collect::<Html>()))
    }

    /// Adds heat maps, boards or small charts side by side, as many to a row as fit.
    #[must_use]
    pub fn grid(self, items: impl IntoIterator<Item = impl Render>) -> Self {
        let items = items.into_iter().map(|item| html!("<div>{}</div>\n", item));
        self.with(html!("<div class=grid>{}</div>\n", items.collect::<Html>()))
    }

    /// Adds detail that stays folded away until the reader opens it.
    #[must_use]
    pub fn folded(self, label: &str, contents: impl Render) -> Self {
        self.with(folded(label, contents))
    }

    fn at_level(&self, level: u8) -> Html {
        html!("<h{0}>{1}</h{0}>\n{2}", level, self.title, self.body)
    }
}

/// A section inside another one, folded or not, has a minor heading.
impl Render for Section {
    fn render(&self) -> Html {
        self.at_level(4)
    }
}
