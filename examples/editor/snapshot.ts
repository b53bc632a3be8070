// A room's keys end with it. So the snapshot is sealed to this browser's identity, which lasts.
import type { Identity } from 'pq-conclave';
import {
  exportPublicIdentity,
  importPublicIdentity,
  openSealed,
  sealTo,
} from 'pq-conclave/identity';
import * as Y from 'yjs';

const SAVE_DELAY_MS = 500;

/** Restores the document from its snapshot, if there is one, and saves it after each change. */
export async function keepSnapshot(
  doc: Y.Doc,
  identity: Identity,
  name: string,
  onSaved: (error?: unknown) => void,
): Promise<void> {
  const options = { context: `editor snapshot ${name}` };
  const recipient = await importPublicIdentity(await exportPublicIdentity(identity));
  const file = await (await navigator.storage.getDirectory()).getFileHandle(name, { create: true });
  const stored = new Uint8Array(await (await file.getFile()).arrayBuffer());
  if (stored.length > 0) Y.applyUpdate(doc, await openSealed(identity, stored, options));

  const save = async (): Promise<void> => {
    const sealed = await sealTo(recipient, Y.encodeStateAsUpdate(doc), options);
    const writer = await file.createWritable();
    await writer.write(sealed);
    await writer.close();
  };
  let saving = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;
  doc.on('update', () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      saving = saving.then(save).then(() => (timer ? undefined : onSaved()), onSaved);
    }, SAVE_DELAY_MS);
  });
}
