// Refs that keep the keyboard's place.

export function takeFocus(element: HTMLElement | null): void {
  element?.focus();
}

/** For an element that may go while it has the focus, which then passes to what held it. */
export function passFocusOn(element: HTMLElement | null): () => void {
  return () => {
    if (!element?.contains(document.activeElement)) return;
    element.parentElement?.closest<HTMLElement>('[tabindex]')?.focus();
  };
}
