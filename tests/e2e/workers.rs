//! The command lines of OpenBench's and fishtest's workers.
