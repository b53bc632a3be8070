// Leads from screen to screen: lobby, joining, room, outcome.
import { signal } from '@preact/signals';
import { createInvite, inspectInvite, joinRoom } from 'pq-conclave';
import { Devices } from './call/devices.js';
import { type Linked, readAddress, showInAddress } from './entry/links.js';
import { loadSetup } from './entry/setup.js';
import { failToLoad, isLoadFailure } from './failures.js';
import { type Entry, tab } from './memory.js';
import { Door } from './room/door.js';
import { Meeting } from './room/meeting.js';

type Screen =
  | { readonly name: 'lobby'; readonly linked: Linked }
  | { readonly name: 'joining'; readonly isWaiting: boolean }
  | { readonly name: 'room'; readonly meeting: Meeting }
  | { readonly name: 'outcome'; readonly reason: unknown; readonly retry: () => void };

const PROBE_TIMEOUT_MS = 10_000;

function wasReloaded(): boolean {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return entry?.type === 'reload';
}

export class Journey {
  readonly screen = signal<Screen>();
  /** What is turned on in the lobby stays on into the room. */
  readonly devices = new Devices();
  #step = new AbortController();
  /** Chromium remembers a failed `import()` until the page reloads. */
  #needsReload = false;

  /** A reload goes straight back in. A copy of the tab, which has its storage too, does not. */
  start(): void {
    const entry = tab.read('entry');
    const isSameRoom = (entry?.invite ?? '') === location.hash.slice(1);
    if (entry && isSameRoom && wasReloaded()) this.enter(entry);
    else this.showLobby();
  }

  startOver(): void {
    showInAddress(undefined);
    this.showLobby();
  }

  showLobby(): void {
    this.#endStep();
    try {
      this.screen.value = { name: 'lobby', linked: readAddress() };
    } catch (reason) {
      this.screen.value = { name: 'outcome', reason, retry: () => this.showLobby() };
    }
  }

  enter(entry: Entry): void {
    this.#step.abort();
    const { signal } = (this.#step = new AbortController());
    tab.write('entry', entry);
    showInAddress(entry.invite);
    this.screen.value = { name: 'joining', isWaiting: false };
    this.#visit(entry, signal).catch((reason: unknown) => {
      if (!signal.aborted) this.#showOutcome(reason, entry);
    });
  }

  async #visit(entry: Entry, signal: AbortSignal): Promise<void> {
    if (this.#needsReload) {
      // With the server down, a reload would put the browser's own error page in place of this one.
      await fetch('.', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch(failToLoad);
      signal.throwIfAborted();
      location.reload();
      return;
    }
    const setup = await loadSetup(entry);
    const { suite, identity } = setup;
    const invite =
      entry.invite ?? (await createInvite({ suite, host: identity, admission: entry.admission }));
    const { admission } = await inspectInvite(invite, { suite });
    signal.throwIfAborted();
    tab.keepFor(invite);
    this.devices.turnOn(entry.sources);
    const door = new Door(invite, identity, admission);
    const room = await joinRoom({
      relay: location.origin,
      invite,
      identity,
      name: entry.name,
      suite,
      signal,
      rules: tab.read('rules'),
      admit: door.admit,
      onWaiting: () => (this.screen.value = { name: 'joining', isWaiting: true }),
    });
    if (signal.aborted) return room.leave();
    signal.addEventListener('abort', () => void room.leave());
    showInAddress(invite);
    const visit = { room, setup, door, signal, devices: this.devices, entry: { ...entry, invite } };
    room.on('close', (reason) => {
      // Going in again is a new start, with the devices off.
      const again = { ...visit.entry, isInCall: false, sources: [] };
      if (!signal.aborted) this.#showOutcome(reason, again);
    });
    this.screen.value = { name: 'room', meeting: new Meeting(visit) };
  }

  #showOutcome(reason: unknown, entry: Entry): void {
    this.#endStep();
    this.#needsReload ||= isLoadFailure(reason);
    this.screen.value = { name: 'outcome', reason, retry: () => this.enter(entry) };
  }

  #endStep(): void {
    this.#step.abort();
    this.devices.stopAll();
    tab.write('entry', undefined);
  }
}
