// What both pages must tell apart among presses and keys.

/** Browsers count a mouse's clicks, but not every browser counts a finger's. */
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

/** The first press on a button may change what is under the pointer, so a second does nothing. */
export function ignoreDoubleClicks(buttons: string): void {
  let first: { x: number; y: number; time: number } | undefined;
  let isTouch = false;
  const isSecond = ({ detail, clientX, clientY, timeStamp }: MouseEvent): boolean => {
    if (!first || detail === 0) return false;
    const isNear = Math.hypot(clientX - first.x, clientY - first.y) < DOUBLE_TAP_PIXELS;
    return detail > 1 || (isTouch && isNear && timeStamp - first.time < DOUBLE_TAP_MS);
  };
  const press = (event: MouseEvent): void => {
    if (isSecond(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") {
      const isButton = (event.target as Element).closest(buttons) !== null && event.detail > 0;
      first = isButton ? { x: event.clientX, y: event.clientY, time: event.timeStamp } : undefined;
    }
  };
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  addEventListener("mousedown", press, true);
  addEventListener("click", press, true);
}

/** Whether a key only takes or drops an input method's candidate. */
export function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari says so in no other way.
  return event.isComposing || event.keyCode === 229;
}
