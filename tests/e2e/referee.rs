//! Tablebases, and what is written of each game.
