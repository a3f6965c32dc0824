//! Whether the material on the board can still mate.

use crate::{Bitboard, Color, Position, Role};

impl Position {
    /// Whether neither side can mate: bare kings, one knight in all, or only bishops that all
    /// stand on one colour.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        (self.by_role(Role::Pawn) | self.straight_sliders()).is_empty()
            && !self.could_mate(Color::White)
            && !self.could_mate(Color::Black)
    }

    /// Whether `color` has the material to mate, given the other side's help.
    #[inline]
    pub fn could_mate(&self, color: Color) -> bool {
        let men = self.by_color(color) & !self.by_role(Role::King);
        let (pawns, knights) = (self.by_role(Role::Pawn), self.by_role(Role::Knight));
        let bishops = self.by_role(Role::Bishop);
        if men.is_empty() {
            false
        } else if (men & (pawns | self.straight_sliders())).any() {
            true
        } else if (men & knights).any() {
            // A lone knight needs the king hemmed in, and a queen beside it would take the knight.
            let harmless = self.by_role(Role::King) | self.by_role(Role::Queen);
            men.many() || (self.by_color(!color) & !harmless).any()
        } else {
            // Bishops of one colour need a blocker on the other colour that cannot parry the check.
            let on_both_colors =
                (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any();
            on_both_colors || (pawns | knights).any()
        }
    }
}
