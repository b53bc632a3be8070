import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { takeFocus } from './focus.js';

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · pq-conclave`;
  }, [title]);
}

/** A screen's heading. It takes the focus, so that a screen reader says where its user now is. */
export function Heading({ children }: { children: string }): VNode {
  return (
    <h1 key={children} ref={takeFocus} tabindex={-1}>
      {children}
    </h1>
  );
}

/** The frame of every screen but the room. */
export function Page({ title, children }: { title: string; children: ComponentChildren }): VNode {
  useTitle(title);
  return (
    <div class="page">
      <header class="masthead">
        <span class="brand">
          <img src="icon.svg" alt="" width="26" height="26" />
          pq-conclave
        </span>
        <nav aria-label="Site">
          <a href="bench/" target="_blank">
            Benchmark<span class="unseen"> (opens a new tab)</span>
          </a>
        </nav>
      </header>
      <main>{children}</main>
    </div>
  );
}
