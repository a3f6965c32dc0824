//! What a report tells an engine author.
