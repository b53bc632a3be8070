import type { ComponentChildren, VNode } from 'preact';
import { passFocusOn } from './focus.js';

interface BannerProps {
  isWarning?: boolean;
  action?: string;
  act?: () => void;
  children: ComponentChildren;
}

export function Banner({ isWarning, action, act, children }: BannerProps): VNode {
  return (
    <p ref={passFocusOn} class={isWarning ? 'banner warning' : 'banner'}>
      <span>{children}</span>
      {action && (
        <button type="button" class="small" onClick={act}>
          {action}
        </button>
      )}
    </p>
  );
}
