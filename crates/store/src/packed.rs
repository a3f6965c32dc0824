//! Rows on their way from the thread that makes them to the one that writes them.

use std::marker::PhantomData;

use crate::{Row, Value};

/// Copies of some rows in two allocations, however much text the rows borrow.
#[derive(Debug)]
pub struct Packed<R> {
    cells: Vec<Held>,
    /// That of all the cells, in order.
    text: String,
    row: PhantomData<fn(R)>,
}

#[derive(Clone, Copy, Debug)]
enum Held {
    Plain(Value<'static>),
    /// So many bytes of the text.
    Text(usize),
}

impl<R: Row> Packed<R> {
    /// With room for so many rows.
    pub fn with_capacity(rows: usize) -> Self {
        const BYTES_A_CELL: usize = 10;
        let cells = rows * R::COLUMNS.len();
        Self {
            cells: Vec::with_capacity(cells),
            text: String::with_capacity(cells * BYTES_A_CELL),
            row: PhantomData,
        }
    }

    /// With one row.
    pub fn of(row: &R::Borrowed<'_>) -> Self {
        let mut packed = Self::with_capacity(1);
        packed.push(row);
        packed
    }

    /// Adds a row.
    pub fn push(&mut self, row: &R::Borrowed<'_>) {
        self.cells.extend(R::cells(row).map(|value| match value {
            Value::Utf8(text) => {
                self.text.push_str(text);
                Held::Text(text.len())
            }
            Value::Null => Held::Plain(Value::Null),
            Value::Boolean(value) => Held::Plain(Value::Boolean(value)),
            Value::Int32(value) => Held::Plain(Value::Int32(value)),
            Value::Int64(value) => Held::Plain(Value::Int64(value)),
            Value::UInt64(value) => Held::Plain(Value::UInt64(value)),
            Value::Float32(value) => Held::Plain(Value::Float32(value)),
            Value::Float64(value) => Held::Plain(Value::Float64(value)),
        }));
    }

    /// How many rows it holds.
    pub fn rows(&self) -> usize {
        self.cells.len() / R::COLUMNS.len()
    }

    /// The cells of each row in turn.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Value<'_>> {
        let mut end = 0;
        self.cells.iter().map(move |&cell| match cell {
            Held::Plain(value) => value,
            Held::Text(length) => {
                end += length;
                Value::Utf8(&self.text[end - length..end])
            }
        })
    }
}
