// One caller's picture, or one shared screen.
import type { Member } from 'pq-conclave';
import type { VNode } from 'preact';
import { passFocusOn } from '../ui/focus.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Avatar, colourOf, displayName, Name } from '../ui/person.js';
import type { Device } from './devices.js';
import { Picture } from './players.js';

export interface TileView {
  readonly key: string;
  readonly member: Member;
  readonly source: 'camera' | 'screen';
  readonly track: MediaStreamTrack | undefined;
  readonly isOwn: boolean;
  readonly isMuted: boolean;
  readonly isSpeaking: boolean;
  /** A few words on why the picture may stand still. */
  readonly remark: string | undefined;
}

function OffMark({ device, text }: { device: Device; text: string }): VNode {
  return (
    <span class="mark" role="img" aria-label={text} title={text}>
      <Icon name={device} isCrossed />
    </span>
  );
}

/** The tile goes full screen, since a video that does gets controls, and a click pauses it. */
function toggleFullScreen({ currentTarget }: { currentTarget: HTMLElement }): void {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : currentTarget.closest('li')?.requestFullscreen();
  // If the browser refuses, the picture stays where it is.
  change?.catch(() => undefined);
}

interface TileProps {
  view: TileView;
  width: number;
  height: number;
  onShape: (shape: number) => void;
}

export function Tile({ view, width, height, onShape }: TileProps): VNode {
  const { member, track, isOwn, remark } = view;
  const isScreen = view.source === 'screen';
  const kind = isScreen ? 'shared-screen' : view.isSpeaking ? 'person speaking' : 'person';
  return (
    <li
      ref={passFocusOn}
      class={`tile ${kind} ${colourOf(member)}`}
      style={{ width: `${width}px`, height: `${height}px` }}
    >
      <Avatar of={member} />
      {track && (
        <Picture
          track={track}
          label={`${isScreen ? 'Screen' : 'Video'} of ${displayName(member)}`}
          isMirrored={isOwn && !isScreen}
          onShape={onShape}
        />
      )}
      {remark && <span class="remark">{remark}</span>}
      <span class="caption">
        <Name of={member} />
        {isOwn && <span>(you)</span>}
        {isScreen && <span>is sharing</span>}
        {!isScreen && view.isMuted && <OffMark device="microphone" text="Muted" />}
        {!isScreen && !track && <OffMark device="camera" text="Camera off" />}
      </span>
      {isScreen && !isOwn && document.fullscreenEnabled && (
        <IconButton icon="expand" label="Full screen" onClick={toggleFullScreen} />
      )}
    </li>
  );
}
