// Many people double-click everything. The second click would land on whatever has taken the place
// of the button: the next proposal's Confirm, or Withdraw. So it counts only where repeating is the
// point.

const REPEATABLE = ".viewport-buttons, .mantine-Pagination-root, [data-repeatable]";

export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    const control = event.target instanceof Element && event.target.closest("a, button");
    if (event.detail < 2 || !control || control.closest(REPEATABLE)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}
