//! Seeing, finding and resuming runs.
