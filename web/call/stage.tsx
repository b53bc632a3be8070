// The main area: the call, or for someone outside it, who is in it.
import type { Caller, CallerState, Source } from 'pq-conclave/media';
import type { VNode } from 'preact';
import { Invite } from '../room/invite.js';
import type { Meeting } from '../room/meeting.js';
import { passFocusOn } from '../ui/focus.js';
import { Avatar, displayName } from '../ui/person.js';
import { Gallery } from './gallery.js';
import { Sound } from './players.js';
import { obstacleToCalls } from './support.js';
import type { TileView } from './tile.js';

const MAX_FACES = 5;

const REMARKS: Record<CallerState, string | undefined> = {
  connecting: 'Connecting…',
  connected: undefined,
  reconnecting: 'Reconnecting…',
  unreachable: 'Cannot connect',
};

/** Only what a caller says that it sends is played, so the marks can be trusted. */
function trackOf({ sources }: Caller, source: Source): MediaStreamTrack | undefined {
  return sources[source]?.muted ? undefined : sources[source]?.track;
}

function viewsOf({ room, call, away }: Meeting): TileView[] {
  const speaking = new Set(call.speaking.value.map(({ id }) => id));
  const state = call.state.value ?? 'connecting';
  const ownRemark = state === 'connecting' ? REMARKS[state] : undefined;
  const people = [
    { member: room.self, remark: ownRemark, track: (it: Source) => call.devices.track(it) },
    ...call.callers.value.map((caller) => ({
      member: caller.member,
      remark: away.value.has(caller.member.id) ? 'Away' : REMARKS[caller.state],
      track: (source: Source) => trackOf(caller, source),
    })),
  ];
  return people.flatMap(({ member, remark, track }, index) => {
    const isOwn = index === 0;
    const view = (source: TileView['source']): TileView => ({
      key: `${source} ${isOwn ? 'own' : member.id}`,
      member,
      source,
      track: track(source),
      isOwn,
      isMuted: !track('microphone'),
      isSpeaking: speaking.has(member.id),
      remark: state === 'paused' ? 'Paused' : remark,
    });
    return track('screen') ? [view('camera'), view('screen')] : [view('camera')];
  });
}

function Scene({ meeting }: { meeting: Meeting }): VNode {
  const { call } = meeting;
  const views = viewsOf(meeting);
  const people = views.filter(({ source }) => source === 'camera');
  const screens = views.filter(({ source, isOwn }) => source === 'screen' && !isOwn);
  const showsSpeaker = call.showsSpeaker && screens.length === 0;
  const speaker = people.find(({ member }) => member.id === call.speaker.value) ?? people[1];
  const large = showsSpeaker && speaker ? [speaker] : screens;

  return (
    <div class={large.length > 0 ? 'scene split' : 'scene'}>
      {large.length > 0 && <Gallery label={showsSpeaker ? 'Speaker' : 'Screens'} views={large} />}
      <Gallery label="People" views={views.filter((view) => !large.includes(view))} />
      {call.callers.value.map((caller) => {
        const track = trackOf(caller, 'microphone');
        const label = `Sound of ${displayName(caller.member)}`;
        return (
          track && (
            <Sound
              key={caller.member.id}
              track={track}
              label={label}
              isBlocked={call.isSoundBlocked}
            />
          )
        );
      })}
    </div>
  );
}

function Foyer({ meeting }: { meeting: Meeting }): VNode {
  const { call, room } = meeting;
  const callers = call.present.value.filter(({ id }) => id !== room.self.id);
  const obstacle = obstacleToCalls();
  return (
    <div ref={passFocusOn} class="card foyer">
      <div class="summons">
        <div class="faces">
          {(callers.length > 0 ? callers : [room.self]).slice(0, MAX_FACES).map((member) => (
            <Avatar key={member.id} of={member} />
          ))}
        </div>
        <h2 aria-live="polite">
          {callers.length > 0 ? `${callers.length} in the call` : 'No call yet'}
        </h2>
        {obstacle === undefined ? (
          <button class="primary" onClick={() => call.join()}>
            Join call
          </button>
        ) : (
          <p class="hint">{obstacle}</p>
        )}
      </div>
      <Invite meeting={meeting} />
    </div>
  );
}

export function Stage({ meeting }: { meeting: Meeting }): VNode {
  return meeting.call.isJoined.value ? <Scene meeting={meeting} /> : <Foyer meeting={meeting} />;
}
