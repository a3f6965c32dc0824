//! A command line and its words. Quotes group as in a POSIX shell, and nothing is expanded. On
//! Windows a backslash parts a path, so there it escapes nothing.

/// Stands in for a backslash while a line is split. No argument of a program can hold it.
const STAND_IN: &str = "\0";

/// The words of `line`, unless it has an unclosed quote.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(line) } else { shlex::split(line) }
}

/// `word` as one would type it, which [`split`] reads as that one word.
pub fn quote(word: &str) -> String {
    if cfg!(windows) { quote_keeping_backslashes(word) } else { quote_for_posix(word) }
}

fn split_keeping_backslashes(line: &str) -> Option<Vec<String>> {
    let words = shlex::split(&line.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

/// shlex alone quotes every `=` and `,`, which would make a spec hard to read.
fn quote_for_posix(word: &str) -> String {
    shlex::try_quote(word).ok().filter(|_| !is_plain(word)).unwrap_or(word.into()).into()
}

/// In double quotes, which are the only ones that `cmd` knows.
fn quote_keeping_backslashes(word: &str) -> String {
    if is_plain(&word.replace('\\', "/")) {
        return word.into();
    }
    format!("\"{}\"", word.replace('"', r#""'"'""#))
}

fn is_plain(word: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=,./:+@%~".contains(c);
    word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('~')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_in_any_quotes() {
        let line = r#"-n C:\nets\a.nnue "C:\Program Files\" '\\host\my share'"#;
        assert_eq!(
            split_keeping_backslashes(line).unwrap(),
            ["-n", r"C:\nets\a.nnue", r"C:\Program Files\", r"\\host\my share"]
        );
    }

    #[test]
    fn a_quoted_word_is_read_back_whole_on_either_system() {
        for word in ["", "a=b,c", r"C:\a b\", r"\\host", "it's", r#"say "$x""#, "#1", "~", "é\t"] {
            assert_eq!(shlex::split(&quote_for_posix(word)).unwrap(), [word]);
            assert_eq!(
                split_keeping_backslashes(&quote_keeping_backslashes(word)).unwrap(),
                [word]
            );
        }
    }
}
