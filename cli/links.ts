// A link is the address of a demo page or a relay, with an invite as its fragment.
import { usageError } from './options.js';

export function linkTo(address: string, invite: string): string {
  if (!/^(?:http|ws)s?:\/\//i.test(address) || !URL.canParse(address)) {
    throw usageError('--link must be a URL that starts with https://, http://, wss:// or ws://');
  }
  const url = new URL(address);
  url.hash = invite;
  return url.href;
}

/** The relay that a pasted link implies. A page's relay is at the root of the page's origin. */
export function relayOfLink(pasted: string): string | undefined {
  const [, address] = /((?:http|ws)s?:\/\/[^\s#]{1,2048})#/i.exec(pasted) ?? [];
  if (address === undefined || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return url.protocol.startsWith('ws') ? url.href : url.origin;
}
