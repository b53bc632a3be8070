// What someone should know about the connection and the call, above the stage.
import type { VNode } from 'preact';
import { Banner } from '../ui/banner.js';
import type { Meeting } from './meeting.js';

function connectionNews({ status, call }: Meeting): string | undefined {
  const state = call.state.value;
  if (state === 'paused') {
    return 'The call is paused: nobody can see or hear you. It goes on once the connection is secure again.';
  }
  if (status.value === 'reconnecting') {
    return call.isJoined.value && state === undefined
      ? 'The connection is down. The call starts when it is back.'
      : 'The connection was lost. What you send now waits until it is back.';
  }
  if (state === 'reconnecting') return 'The call is reconnecting.';
  if (state === 'waiting') return 'The call is full. You will join when a place is free.';
  return undefined;
}

export function Banners({ meeting }: { meeting: Meeting }): VNode {
  const { call, problem } = meeting;
  const news = connectionNews(meeting);
  return (
    <div class="banners" role="status">
      {news && <Banner isWarning>{news}</Banner>}
      {[problem, call.problem, call.devices.problem].map(
        (text) =>
          text.value && (
            <Banner key={text} isWarning action="Dismiss" act={() => (text.value = undefined)}>
              {text.value}
            </Banner>
          ),
      )}
      {call.callers.value.some(({ state }) => state === 'unreachable') && (
        <Banner isWarning>
          Someone cannot be reached. Calls between networks need a STUN or TURN server: add one in
          the call settings.
        </Banner>
      )}
      {call.isSoundBlocked.value && (
        <Banner action="Play sound" act={() => (call.isSoundBlocked.value = false)}>
          Your browser is holding back the call’s sound.
        </Banner>
      )}
    </div>
  );
}
