import { EditorView } from '@codemirror/view';
import { createInvite, joinRoom, parseInvite } from 'pq-conclave';
import { loadOrCreateIdentity } from 'pq-conclave/storage';
import { yCollab } from 'y-codemirror.next';
import { Awareness } from 'y-protocols/awareness';
import * as Y from 'yjs';
import { connect } from './provider.js';
import { keepSnapshot } from './snapshot.js';

function show(id: string, text: string): void {
  document.getElementById(id)?.replaceChildren(text);
}

function showError(error: unknown): void {
  show('problem', error instanceof Error ? error.message : 'Something failed');
}

async function main(): Promise<void> {
  // The invite stays in the fragment, which the server never sees. Sharing the address shares the document.
  const { invite } = parseInvite(location.hash || (await createInvite()));
  location.hash = invite;
  const name = new URLSearchParams(location.search).get('name') ?? 'Guest';
  const identity = await loadOrCreateIdentity('editor');

  const doc = new Y.Doc();
  const digest = new Uint32Array(
    await crypto.subtle.digest('SHA-256', new TextEncoder().encode(invite)),
  );
  await keepSnapshot(doc, identity, digest.join('-'), (error) =>
    error ? showError(error) : show('saved', 'Saved'),
  );
  doc.on('update', () => show('saved', 'Saving'));

  const text = doc.getText();
  const awareness = new Awareness(doc);
  awareness.setLocalStateField('user', { name, color: `#${identity.fingerprint.slice(0, 6)}` });
  const label = EditorView.contentAttributes.of({ 'aria-label': 'Document' });
  const extensions = [yCollab(text, awareness), EditorView.lineWrapping, label];
  new EditorView({ doc: text.toJSON(), extensions, parent: document.body });

  const room = await joinRoom({ relay: location.origin, invite, identity, name });
  const showMembers = (): void =>
    show('members', room.epoch.members.map((member) => member.name).join(', '));
  room.on('epoch', showMembers);
  room.on('close', (reason) => reason && showError(reason));
  showMembers();
  connect(room, doc, awareness, showError);
}

main().catch(showError);
