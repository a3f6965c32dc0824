//! What can be said of many games with no engine: their rows in a table, and their moves from one
//! position. It serves `plylab pgn` and `plylab analyse`, and is not for other programs.

#[doc(hidden)]
pub mod rows;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod tree;
