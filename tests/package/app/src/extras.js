// What a bundler could lose: workers made from text, lazy modules, and a choice by platform.
import { createIdentity } from 'pq-conclave';
import {
  exportPublicIdentity,
  importPublicIdentity,
  openSealed,
  sealTo,
} from 'pq-conclave/identity';
import { mlKem768 } from 'pq-conclave/kem';
import { exportSecretKey, importSecretKey } from 'pq-conclave/keys';
import { createCall } from 'pq-conclave/media';
import { elGamalEtM, mceliece348864f, saber } from 'pq-conclave/research';
import { loadIdentity, loadOrCreateIdentity } from 'pq-conclave/storage';

/** The statistics come from the media worker. */
export async function startCall(room) {
  const call = await createCall(room);
  call.createPeerConnection().addTransceiver('audio', { direction: 'sendonly' });
  return (await call.getStats()).map(({ direction }) => direction).sort();
}

export async function storesIdentity() {
  const { fingerprint } = await loadOrCreateIdentity('me');
  return (await loadIdentity('me')).fingerprint === fingerprint;
}

export async function keepsKeyFile() {
  const [identity, kem] = [await createIdentity(), await mlKem768()];
  const keys = kem.keygen();
  const recipient = await importPublicIdentity(await exportPublicIdentity(identity));
  const sealed = await sealTo(recipient, exportSecretKey(kem, keys, 'pkcs8'));
  return importSecretKey(kem, await openSealed(identity, sealed)).seed.join() === keys.seed.join();
}

export async function triesResearch() {
  const agreed = [];
  for (const kem of [await saber(), await elGamalEtM(), (await mceliece348864f()).withWorker()]) {
    const { publicKey, secretKey } = await kem.keygen();
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
    agreed.push(kem.decapsulate(cipherText, secretKey).join() === sharedSecret.join());
  }
  return agreed;
}
