//! Anchors, gauntlets that grow, and Swiss pairing.
