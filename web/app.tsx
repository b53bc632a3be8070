import { render, type VNode } from 'preact';
import { DeviceHelp } from './call/device-help.js';
import { Joining } from './entry/joining.js';
import { Lobby } from './entry/lobby.js';
import { Outcome } from './entry/outcome.js';
import { Journey } from './journey.js';
import { RoomScreen } from './room/screen.js';

function CurrentScreen({ journey }: { journey: Journey }): VNode | null {
  const screen = journey.screen.value;
  switch (screen?.name) {
    case 'lobby':
      return <Lobby key={screen} journey={journey} linked={screen.linked} />;
    case 'joining':
      return <Joining isWaiting={screen.isWaiting} cancel={() => journey.showLobby()} />;
    case 'room':
      return <RoomScreen key={screen} meeting={screen.meeting} />;
    case 'outcome':
      return <Outcome key={screen} {...screen} startOver={() => journey.startOver()} />;
    case undefined:
      return null;
  }
}

const journey = new Journey();
addEventListener('hashchange', () => journey.showLobby());
journey.start();
document.body.replaceChildren();
render(
  <>
    <CurrentScreen journey={journey} />
    <DeviceHelp devices={journey.devices} />
  </>,
  document.body,
);
