// The invite lives in the URL's fragment, which browsers never send to a server.
import { ConclaveError, parseInvite } from 'pq-conclave';

export interface Linked {
  readonly invite: string | undefined;
  /** Whether the link's `#` was escaped on its way, so that the invite went to the server. */
  readonly wasExposed: boolean;
}

export function linkTo(invite: string | undefined): string {
  return `${location.origin}${location.pathname}${invite === undefined ? '' : `#${invite}`}`;
}

export function showInAddress(invite: string | undefined): void {
  history.replaceState(null, '', linkTo(invite));
}

export function readAddress(): Linked {
  const { hash, search } = location;
  const isInQuery = hash === '' && /conclave-invite/i.test(search);
  const text = isInQuery ? search : hash;
  return {
    invite: text === '' ? undefined : parseInvite(text).invite,
    wasExposed: isInQuery || search === '?exposed',
  };
}

/** The site of the link that the invite is the end of, if it is the end of one. */
function siteBefore(pasted: string): string | undefined {
  const unwrapped = pasted
    .replace(/%(?:25)*(3a|2f|23)/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/&gt;|[>\s\p{Cf}]/gu, '');
  const [before = ''] = unwrapped.split(/conclave\p{Pd}invite\p{Pd}/iu, 1);
  const link = before.split(/(?=(?:http|ws)s?:\/\/)/i).at(-1) ?? '';
  if (!/#(?:\w+=)?$/.test(link)) return undefined;
  if (URL.canParse(link) && new URL(link).host !== '') return new URL(link).host;
  // With no scheme, nothing says where the words before the link end.
  if (!link.endsWith('/#')) return undefined;
  return link.includes(`${location.host}/`) ? location.host : 'another site';
}

/** Another site's invite would open an empty room on this relay, so such a link is refused. */
export function inviteInPasted(pasted: string): string {
  const { invite } = parseInvite(pasted);
  const site = siteBefore(pasted) ?? location.host;
  if (site === location.host) return invite;
  const text = `That link is for ${site}. Open it there, or paste only what follows the #`;
  throw new ConclaveError('invalid-invite', text);
}
