// The main area: a tile for each member, below any screens that are being shared.
import type { Member } from 'pq-conclave';
import type { LineState } from '../call/line.js';
import { byId, onClick } from '../dom.js';
import type { RoomContext } from './context.js';
import { listMembers } from './member-list.js';
import { Tile, type TileView } from './tile.js';

const SPEAKING_LEVEL = 0.05;
const LEVEL_INTERVAL_MS = 400;

const REMARKS: Record<LineState, string> = {
  connecting: 'Connecting…',
  connected: '',
  unreachable: 'Cannot connect',
};

function viewOf({ room, mesh, devices }: RoomContext, member: Member, isCaller: boolean): TileView {
  const { since, sending } = mesh.roll.presenceOf(member);
  const line = mesh.lineTo(member);
  const isWaiting = since !== null && !isCaller;
  return {
    isInCall: isCaller,
    sending,
    tracks: member.id === room.self.id ? devices.tracks : (line?.tracks ?? {}),
    remark: isWaiting ? 'Waiting' : line ? REMARKS[line.state] : '',
  };
}

async function markSpeakers(
  { room, mesh, signal }: RoomContext,
  tiles: ReadonlyMap<string, Tile>,
): Promise<void> {
  const mark = async (member: Member): Promise<void> => {
    const loudness = (await mesh.lineTo(member)?.measureLoudness()) ?? 0;
    tiles.get(member.id)?.showSpeaking(loudness > SPEAKING_LEVEL);
  };
  while (!signal.aborted) {
    for (const member of room.epoch.members) void mark(member);
    await new Promise((resolve) => setTimeout(resolve, LEVEL_INTERVAL_MS));
  }
}

export function mountStage(context: RoomContext): void {
  const { room, mesh, signal } = context;
  const list = byId('tiles', HTMLElement);
  const screens = byId('screens', HTMLElement);
  const blockedBanner = byId('playback-blocked', HTMLElement);
  const tiles = new Map<string, Tile>();

  listMembers(room, list, (member) => {
    const onBlocked = (): void => void (blockedBanner.hidden = false);
    const tile = new Tile(member, member.id === room.self.id, screens, onBlocked);
    tiles.set(member.id, tile);
    return tile.element;
  });

  mesh.changes.follow(signal, () => {
    const callers = new Set(mesh.roll.callers().map(({ id }) => id));
    for (const [id, tile] of tiles) {
      if (tile.element.isConnected) continue;
      tile.clear();
      tiles.delete(id);
    }
    for (const member of room.epoch.members) {
      tiles.get(member.id)?.draw(viewOf(context, member, callers.has(member.id)));
    }
    list.dataset.columns = String(Math.ceil(Math.sqrt(callers.size)));
    screens.hidden = screens.childElementCount === 0;
    if (mesh.state === 'out') blockedBanner.hidden = true;
  });

  onClick('start-playback', () => {
    blockedBanner.hidden = true;
    list.focus();
    for (const tile of tiles.values()) tile.play();
  });

  void markSpeakers(context, tiles);
}
