//! Declaring a table: a struct whose fields are its columns.

/// Declares a struct and makes it a [`Row`] whose columns are its fields, in order.
///
/// A field may be of any [`Cell`] type, and an `Option` is a nullable column. A row may borrow
/// its text, each row from a different place: the table's type is then `Table<MoveRow<'static>>`.
///
/// ```
/// plylab_store::row! {
///     /// One line of `moves.parquet`.
///     pub struct MoveRow<'a> {
///         /// From 1.
///         pub ply: u16,
///         /// The move played.
///         pub uci: &'a str,
///         /// Null when the game has no clock.
///         pub seconds: Option<f64>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! row {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$lifetime:lifetime>)? {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$lifetime>)? {
            $($(#[$field_attribute])* $field_visibility $field: $type),+
        }

        impl $(<$lifetime>)? $crate::Row for $name $(<$lifetime>)? {
            type Borrowed<'row> = $crate::row!(@borrowed $name 'row $($lifetime)?);

            const COLUMNS: &'static [$crate::Column] =
                &[$($crate::Column::of::<$type>(stringify!($field))),+];

            fn cells<'row>(
                row: &'row Self::Borrowed<'_>,
            ) -> impl Iterator<Item = $crate::Value<'row>> {
                [$($crate::Cell::value(&row.$field)),+].into_iter()
            }
        }
    };
    (@borrowed $name:ident $row:lifetime $declared:lifetime) => { $name<$row> };
    (@borrowed $name:ident $row:lifetime) => { $name };
}

/// One line of a table. Declare one with [`row!`].
pub trait Row {
    /// This type with any lifetime, so that each row may borrow from a different place.
    type Borrowed<'row>;

    /// The table's columns, in order.
    const COLUMNS: &'static [Column];

    /// One value for each column.
    fn cells<'row>(row: &'row Self::Borrowed<'_>) -> impl Iterator<Item = Value<'row>>;
}

/// The columns of one row, and then those of another.
impl<A: Row, B: Row> Row for (A, B) {
    type Borrowed<'row> = (A::Borrowed<'row>, B::Borrowed<'row>);

    const COLUMNS: &'static [Column] =
        Joined::<A, B>::PADDED.split_at(A::COLUMNS.len() + B::COLUMNS.len()).0;

    fn cells<'row>(row: &'row Self::Borrowed<'_>) -> impl Iterator<Item = Value<'row>> {
        A::cells(&row.0).chain(B::cells(&row.1))
    }
}

/// An array's length cannot depend on a type parameter, so the columns are padded to this many.
const MOST_JOINED_COLUMNS: usize = 128;

struct Joined<A, B>(A, B);

impl<A: Row, B: Row> Joined<A, B> {
    const PADDED: &'static [Column; MOST_JOINED_COLUMNS] = &{
        let mut columns = [Column::of::<bool>(""); MOST_JOINED_COLUMNS];
        let (first, rest) = columns.split_at_mut(A::COLUMNS.len());
        first.copy_from_slice(A::COLUMNS);
        rest.split_at_mut(B::COLUMNS.len()).0.copy_from_slice(B::COLUMNS);
        columns
    };
}

/// The name and type of a column.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub(crate) name: &'static str,
    pub(crate) kind: ColumnType,
    pub(crate) nullable: bool,
}

impl Column {
    /// A column that holds values of `T`.
    pub const fn of<T: Cell>(name: &'static str) -> Self {
        Self { name, kind: T::TYPE, nullable: T::NULLABLE }
    }
}

/// How a column is stored.
///
/// Counts are signed and at least 32 bits wide, so that arithmetic on them in a data frame does
/// not wrap. Parquet packs small numbers anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are Arrow's")]
pub enum ColumnType {
    Boolean,
    Int32,
    Int64,
    UInt64,
    Float32,
    Float64,
    Utf8,
}

/// The contents of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "one variant for each column type")]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Int32(i32),
    Int64(i64),
    UInt64(u64),
    Float32(f32),
    Float64(f64),
    Utf8(&'a str),
}

/// A type that a column can hold.
pub trait Cell {
    /// How the column is stored.
    const TYPE: ColumnType;

    /// Whether [`value`](Self::value) may be null.
    const NULLABLE: bool = false;

    /// The value to store, of the variant that [`TYPE`](Self::TYPE) names.
    fn value(&self) -> Value<'_>;
}

macro_rules! cells {
    ($($variant:ident: $($type:ty),+;)+) => {$($(
        impl Cell for $type {
            const TYPE: ColumnType = ColumnType::$variant;

            #[inline]
            fn value(&self) -> Value<'_> {
                Value::$variant((*self).into())
            }
        }
    )+)+};
}

cells! {
    Boolean: bool;
    Int32: i8, u8, i16, u16, i32;
    Int64: u32, i64;
    UInt64: u64;
    Float32: f32;
    Float64: f64;
    Utf8: &str;
}

impl Cell for String {
    const TYPE: ColumnType = ColumnType::Utf8;

    #[inline]
    fn value(&self) -> Value<'_> {
        Value::Utf8(self)
    }
}

impl<T: Cell> Cell for Option<T> {
    const TYPE: ColumnType = T::TYPE;
    const NULLABLE: bool = true;

    #[inline]
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::value)
    }
}
