import { type ReactNode, useState } from 'react';
import { Consultation } from './consultation.js';
import { explain } from './explain.js';
import { useRoom } from './use-room.js';
import { prepareVisit, type Visit } from './visit.js';

function Card({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <main className="card">
      <p className="brand">Clinic</p>
      <h1>{title}</h1>
      {children}
    </main>
  );
}

function Reception({ onReady }: { onReady: (visit: Visit) => void }): ReactNode {
  const [problem, setProblem] = useState('');
  const hasLink = location.hash !== '';
  const enter = (form: FormData): Promise<void> =>
    prepareVisit((form.get('name') as string).trim()).then(onReady, (error: unknown) =>
      setProblem(explain(error)),
    );

  return (
    <Card title={hasLink ? 'Your appointment' : 'See a patient'}>
      <p>Calls, messages and files are encrypted from end to end.</p>
      <form action={enter}>
        <label>
          Your name
          <input name="name" required maxLength={60} pattern=".*\S.*" autoComplete="name" />
        </label>
        <button className="primary">{hasLink ? 'Check in' : 'Open a room'}</button>
      </form>
      <p role="alert">{problem}</p>
    </Card>
  );
}

function Appointment({ visit, onLeave }: { visit: Visit; onLeave: () => void }): ReactNode {
  const { progress, knocks } = useRoom(visit);
  if (progress.step === 'inside')
    return <Consultation room={progress.room} host={visit.host} {...{ knocks, onLeave }} />;

  const titles = { joining: 'Connecting', waiting: 'Waiting room', ended: 'The visit is over' };
  return (
    <Card title={titles[progress.step]}>
      {progress.step === 'waiting' && <p>The doctor will let you in. Keep this page open.</p>}
      {progress.step === 'ended' && <p role="alert">{explain(progress.error)}</p>}
      <button onClick={onLeave}>Leave</button>
    </Card>
  );
}

export function App(): ReactNode {
  const [visit, setVisit] = useState<Visit>();
  if (!visit) return <Reception onReady={setVisit} />;
  return <Appointment visit={visit} onLeave={() => setVisit(undefined)} />;
}
