//! TOML tables and values, read with their places in the file.

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::error::{Mistake, unknown};

/// One key of a table, with its value.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) key: &'a str,
    pub(crate) offset: usize,
    value: &'a DeValue<'a>,
}

impl<'a> Field<'a> {
    pub(crate) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.offset, message)
    }

    fn is_not(&self, expected: &str) -> Mistake {
        self.mistake(format!("`{}` must be {expected}", self.key))
    }

    pub(crate) fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub(crate) fn table(&self) -> Result<Fields<'a>, Mistake> {
        let table = self.value.as_table().ok_or_else(|| self.is_not("a table"))?;
        Ok(Fields::new(table, self.offset))
    }

    pub(crate) fn tables(&self) -> Result<Vec<Fields<'a>>, Mistake> {
        let expected = || self.is_not(&format!("written [[{}]], with double brackets", self.key));
        let items = self.value.as_array().ok_or_else(expected)?;
        items.iter().map(|item| self.item(item).table().map_err(|_| expected())).collect()
    }

    /// A string, number, boolean or date, as it would be typed on a command line.
    pub(crate) fn text(&self) -> Result<String, Mistake> {
        match self.value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|_| self.is_not("a smaller number")),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Datetime(date) => Ok(date.to_string()),
            DeValue::Array(_) => Err(self.is_not("one value, not a list")),
            DeValue::Table(_) => Err(self.is_not("a value, not a table")),
        }
    }

    /// Each item of a list, or else the one value.
    pub(crate) fn items(&self) -> Vec<Self> {
        match self.value.as_array() {
            Some(items) => items.iter().map(|item| self.item(item)).collect(),
            None => vec![*self],
        }
    }

    fn item(&self, item: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key: self.key, offset: item.span().start, value: item.get_ref() }
    }
}

/// The keys of a table, in the order of the file.
pub(crate) struct Fields<'a> {
    pub(crate) offset: usize,
    pub(crate) all: Vec<Field<'a>>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(table: &'a DeTable<'a>, offset: usize) -> Self {
        let all = table.iter().map(|(key, value)| Field {
            key: key.get_ref(),
            offset: key.span().start,
            value: value.get_ref(),
        });
        Self { offset, all: all.collect() }
    }

    pub(crate) fn only(self, known: &[&str]) -> Result<Self, Mistake> {
        match self.all.iter().find(|field| !known.contains(&field.key)) {
            Some(field) => Err(field.mistake(unknown("key", field.key, known.iter().copied()))),
            None => Ok(self),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Field<'a>> {
        self.all.iter().find(|field| field.key == key).copied()
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<String>, Mistake> {
        self.get(key).map(|field| field.text()).transpose()
    }

    /// The keys of the table at `key`, or none if it is absent.
    pub(crate) fn within(&self, key: &str) -> Result<Vec<Field<'a>>, Mistake> {
        self.get(key).map_or(Ok(Vec::new()), |field| Ok(field.table()?.all))
    }

    pub(crate) fn require(&self, key: &str) -> Result<Field<'a>, Mistake> {
        self.get(key).ok_or_else(|| {
            let is_slip = |field: &&Field<'_>| strsim::damerau_levenshtein(field.key, key) == 1;
            match self.all.iter().find(is_slip) {
                Some(slip) => slip.mistake(unknown("key", slip.key, [key])),
                None => Mistake::new(self.offset, format!("`{key}` is missing")),
            }
        })
    }
}
