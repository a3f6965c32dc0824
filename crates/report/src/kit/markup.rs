//! HTML that is safe by construction: markup comes from literals, and all else is escaped.

use std::fmt::{self, Display};

/// Formats [`Html`](crate::kit::Html) from a literal with `{}` places, escaping each argument.
///
/// An argument is anything that implements [`Render`](crate::kit::Render). Names inside the braces
/// do not compile, since they would pass by the escaping.
#[macro_export]
#[doc(hidden)]
macro_rules! html {
    ($markup:literal $(, $argument:expr)* $(,)?) => {
        $crate::kit::Html::trusted(
            format!(concat!($markup) $(, $crate::kit::Render::render(&$argument))*)
        )
    };
}

/// A piece of markup. Make one with [`html!`](crate::kit::html), or collect several into one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    /// Takes markup as it is. It must hold no text from a user that has not been escaped.
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    /// Adds to the end.
    pub fn push(&mut self, more: impl Render) {
        self.0.push_str(&more.render().0);
    }

    /// The words without the tags, for a terminal.
    pub fn plain_text(&self) -> String {
        let words = self.0.split('<').map(|part| match part.split_once('>') {
            Some((_tag, words)) => words,
            None => part,
        });
        ESCAPES.iter().rev().fold(words.collect::<String>(), |text, (character, escape)| {
            text.replace(escape, &character.to_string())
        })
    }
}

impl Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<T: Render> FromIterator<T> for Html {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.render().0).collect())
    }
}

/// Something that can stand in a page. Text is escaped. A fraction has to be formatted first, with
/// [`number`](crate::kit::number).
pub trait Render {
    /// Its markup.
    fn render(&self) -> Html;
}

/// The ampersand is first, so that undoing these in reverse order is right.
const ESCAPES: [(char, &str); 5] =
    [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];

impl Render for str {
    fn render(&self) -> Html {
        let mut markup = String::with_capacity(self.len());
        for character in self.chars() {
            match ESCAPES.iter().find(|(special, _)| *special == character) {
                Some((_, escape)) => markup.push_str(escape),
                None if character.is_control() && !character.is_whitespace() => {
                    markup.push(char::REPLACEMENT_CHARACTER);
                }
                None => markup.push(character),
            }
        }
        Html(markup)
    }
}

impl Render for Html {
    fn render(&self) -> Html {
        self.clone()
    }
}

impl<T: Render + ?Sized> Render for &T {
    fn render(&self) -> Html {
        (**self).render()
    }
}

impl<T: Render> Render for Option<T> {
    fn render(&self) -> Html {
        self.iter().collect()
    }
}

impl<T: Render> Render for Vec<T> {
    fn render(&self) -> Html {
        self.iter().collect()
    }
}

macro_rules! render_as_text {
    ($($type:ty),+) => {$(
        impl Render for $type {
            fn render(&self) -> Html {
                self.to_string().as_str().render()
            }
        }
    )+};
}

render_as_text!(String, char, i32, i64, u8, u16, u32, u64, usize);

#[cfg(test)]
mod tests {
    #[test]
    fn arguments_are_text_and_nested_markup_is_kept() {
        let name = "<script>\"a\" &lt; 'b'";
        let markup = html!("<p>{}</p>", html!("<b>{}</b>", name));
        assert_eq!(
            markup.to_string(),
            "<p><b>&lt;script&gt;&quot;a&quot; &amp;lt; &#39;b&#39;</b></p>"
        );
        assert_eq!(markup.plain_text(), name);
    }
}
