import type { VNode } from 'preact';
import { Heading, Page } from '../ui/page.js';

export function Joining({ isWaiting, cancel }: { isWaiting: boolean; cancel: () => void }): VNode {
  return (
    <Page title={isWaiting ? 'Waiting room' : 'Joining'}>
      <div class="card interlude">
        <img class="spinning" src="icon.svg" alt="" width="56" height="56" />
        <Heading>{isWaiting ? 'Waiting to be let in' : 'Joining…'}</Heading>
        <p>
          {isWaiting
            ? 'The host sees your name once they are here. Nobody can see or hear you yet.'
            : 'Agreeing on a key with the room.'}
        </p>
        <button onClick={cancel}>Cancel</button>
      </div>
    </Page>
  );
}
