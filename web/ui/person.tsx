// How a member looks, wherever one is shown.
import type { Member } from 'pq-conclave';
import type { VNode } from 'preact';
import { oneLine } from './format.js';

type Person = Pick<Member, 'name' | 'fingerprint'>;

const COLOURS = 8;

export function displayName({ name }: Person): string {
  return oneLine(name) || 'Unnamed';
}

export function initialOf({ name }: Person): string {
  return /[\p{L}\p{N}\p{Extended_Pictographic}]/u.exec(name)?.[0].toUpperCase() ?? '?';
}

/** A class that sets `--hue`. It follows the fingerprint, so it is the same on every screen. */
export function colourOf({ fingerprint }: Person): string {
  return `colour-${parseInt(fingerprint.slice(0, 2), 16) % COLOURS}`;
}

export function Name({ of }: { of: Person }): VNode {
  return <bdi class="name">{displayName(of)}</bdi>;
}

export function ShortFingerprint({ of }: { of: Pick<Person, 'fingerprint'> }): VNode {
  return <code class="short-fingerprint">{of.fingerprint.slice(0, 8)}</code>;
}

/** A name, with what tells two of the same apart. */
export function Mention({ of }: { of: Person }): VNode {
  return (
    <>
      <Name of={of} /> <ShortFingerprint of={of} />
    </>
  );
}

export function Avatar({ of }: { of: Person }): VNode {
  return (
    <span class={`avatar ${colourOf(of)}`} aria-hidden="true">
      {initialOf(of)}
    </span>
  );
}
