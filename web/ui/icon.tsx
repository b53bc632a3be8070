import type { ButtonHTMLAttributes, VNode } from 'preact';

const OUTLINES = {
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
  camera: 'M5 6h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM15 11l6-3v8l-6-3',
  screen:
    'M4 4h16a1 1 0 0 1 1 1v11a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1zM8 21h8M12 14V8M9 10l3-3 3 3',
  settings:
    'M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 1 0 6 0 3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0 3 3 0 1 0-6 0',
  hangUp: 'M2.5 12c5-5 14-5 19 0l-1 3.5-4.5-1v-3c-2.5-1-5.5-1-8 0v3l-4.5 1z',
  chat: 'M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2z',
  members:
    'M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20c0-7 13-7 13 0M16 4.7c3.3 1 3.3 5.6 0 6.6M18 15c2.2.7 3.5 2.4 3.5 5',
  shield: 'M12 3l8 3v5c0 5-3 8.5-8 10-5-1.5-8-5-8-10V6zM8.5 12l2.5 2.5 4.5-5',
  lock: 'M6 11h12a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1v-8a1 1 0 0 1 1-1zM8 11V7a4 4 0 0 1 8 0v4',
  invite: 'M6 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M3 20c0-7 13-7 13 0M19 8v6M16 11h6',
  leave: 'M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h11M17 8l4 4-4 4',
  close: 'M6 6l12 12M18 6L6 18',
  send: 'M12 19V5M6 11l6-6 6 6',
  attach: 'M18 8v8a6 6 0 0 1-12 0V6.5a4 4 0 0 1 8 0V16a2 2 0 0 1-4 0V8',
  file: 'M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5',
  expand: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  speaker: 'M3 4h18v11H3zM3 19h4M10 19h4M17 19h4',
};

type IconName = keyof typeof OUTLINES;

/** Decoration only. */
export function Icon({ name, isCrossed }: { name: IconName; isCrossed?: boolean }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
      {isCrossed && <path d="M3 3l18 18" />}
    </svg>
  );
}

type IconButtonProps = ButtonHTMLAttributes & {
  icon: IconName;
  label: string;
  kind?: string;
  isCrossed?: boolean;
};

export function IconButton(props: IconButtonProps): VNode {
  const { icon, label, kind = '', isCrossed, children, ...rest } = props;
  return (
    <button type="button" class={`round ${kind}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} isCrossed={isCrossed} />
      {children}
    </button>
  );
}
