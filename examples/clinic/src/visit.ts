import {
  createIdentity,
  createInvite,
  type Identity,
  importIdentity,
  parseInvite,
} from 'pq-conclave';

/** Who comes to which room. */
export interface Visit {
  readonly name: string;
  readonly identity: Identity;
  readonly invite: string;
  /** The fingerprint of the doctor, who is the room's host. */
  readonly host: string | undefined;
}

/** One for each tab, so that a second tab can be the patient. See `pq-conclave/storage` to keep one. */
async function identityOfTab(): Promise<Identity> {
  const stored = sessionStorage.getItem('identity');
  if (stored) return importIdentity(stored);
  const identity = await createIdentity();
  sessionStorage.setItem('identity', identity.export());
  return identity;
}

/** For the room that the page's link names, or else for a new one with this person as its host. */
export async function prepareVisit(name: string): Promise<Visit> {
  const identity = await identityOfTab();
  const { invite, host } = parseInvite(
    location.hash.slice(1) || (await createInvite({ host: identity, admission: 'host' })),
  );
  history.replaceState(null, '', `#${invite}`);
  return { name, identity, invite, host };
}
