/** The one breakpoint. */
export const wideScreen = matchMedia('(min-width: 768px)');

/** Sizes the app to what the on-screen keyboard leaves visible. On iOS the keyboard covers the page instead. */
export function followViewport(): void {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const fit = () => {
    // Pinching shrinks the viewport too, and must not lay the page out anew.
    if (viewport.scale > 1.01) return;
    const { style } = document.documentElement;
    style.setProperty('--visible-height', `${viewport.height}px`);
    style.setProperty('--visible-top', `${viewport.offsetTop}px`);
  };
  viewport.addEventListener('scroll', fit);
  viewport.addEventListener('resize', () => {
    fit();
    focusedField()?.scrollIntoView({ block: 'nearest' });
  });
  fit();
}

function focusedField(): Element | undefined {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element?.matches('input, textarea') ? element : undefined;
}
