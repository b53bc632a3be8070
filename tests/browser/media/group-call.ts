// What tests ask of pages that use joinCall.
import { type Peer, until } from './peer.js';

export const statsOf = async (peer: Peer, other: Peer, direction, source = 'camera') =>
  (await peer.run('sourceStats')).find(
    (it) => it.name === other.name && it.direction === direction && it.source === source,
  ) ?? {};

/** Waits until a figure of what `peer` receives has grown. */
export async function receives(peer: Peer, other: Peer, source, field = 'framesDecoded', by = 5) {
  const read = () => statsOf(peer, other, 'receive', source);
  const target = ((await read())[field] ?? 0) + by;
  const what = `${peer.name}'s ${field} of ${other.name}'s ${source} pass ${target}`;
  return until(what, read, (stats) => stats[field] > target);
}

export const pairsOf = (peers: Peer[]) =>
  peers.flatMap((one) => peers.filter((other) => other !== one).map((other) => [one, other]));

export const allSeeEachOther = (peers: Peer[]) =>
  Promise.all(pairsOf(peers).map(([one, other]) => receives(one, other, 'camera')));

export const hears = (peer: Peer, other: Peer) =>
  receives(peer, other, 'microphone', 'totalAudioEnergy', 0.001);

export const isTold = (peer: Peer, text: string) =>
  until(
    `${peer.name} be told "${text}"`,
    () => peer.run('callTold'),
    (told) => told.some((line) => line.startsWith(text)),
  );
