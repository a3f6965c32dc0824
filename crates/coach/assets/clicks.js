// The second half of a double click or a double tap presses no button. By then another button may be
// under the pointer, such as "Yes, resign", or the queen of a promotion.

/** A press within this many milliseconds and pixels of the last is its second half. */
const [SOON, NEAR] = [300, 16];

/** @type {PointerEvent | null} */
let last = null;
let isSecond = false;

/** Whether the press that is under way is the second half of one. */
export const isSecondPress = () => isSecond;

/** A button with `data-repeats` is meant to be pressed fast. @param {Event} event */
const isGuarded = ({ target }) => target instanceof Element && target.closest("button:not([data-repeats]), a") !== null;

export function ignoreSecondClicks() {
  const first = { capture: true };
  addEventListener("pointerdown", (event) => {
    isSecond = last !== null && event.timeStamp - last.timeStamp < SOON && Math.hypot(event.x - last.x, event.y - last.y) < NEAR;
    last = event;
  }, first);
  addEventListener("keydown", (event) => {
    [last, isSecond] = [null, false];
    if (event.repeat && event.key === "Enter" && isGuarded(event)) event.preventDefault();
  }, first);
  addEventListener("click", (event) => {
    // `detail` counts a mouse's clicks at the system's own speed, which may be slower.
    if (isGuarded(event) && (event.detail > 1 || (event.detail === 1 && isSecond))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, first);
}
