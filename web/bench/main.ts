import type { Timing } from '../../bench/harness/types.js';
import { kemSchemes, type KemScheme } from '../../bench/kem/types.js';
import { byId, element } from './dom.js';
import { drawChart } from './chart.js';
import type { WorkerReply, WorkerRequest } from './messages.js';

const form = byId('controls', HTMLFormElement);
const choices = byId('schemes', HTMLFieldSetElement);
const toggle = byId('toggle', HTMLButtonElement);
const download = byId('download', HTMLAnchorElement);
const progress = byId('progress', HTMLProgressElement);
const status = byId('status', HTMLElement);
const results = byId('results', HTMLElement);

const checkedAtFirst: readonly KemScheme[] = ['ML-KEM-768', 'X-Wing'];
let worker: Worker | undefined;

function showStatus(message: string, isError = false): void {
  // Screen readers announce every write, even of the same text.
  if (status.textContent !== message) status.textContent = message;
  status.classList.toggle('error', isError);
}

function setWorker(next: Worker | undefined): void {
  worker?.terminate();
  worker = next;
  choices.disabled = next !== undefined;
  toggle.textContent = next ? 'Stop' : 'Run the benchmark';
  progress.value = 0;
}

function finish(message: string, isError = false): void {
  setWorker(undefined);
  showStatus(message, isError);
}

function offerDownload(backend: string, timings: readonly Timing[]): void {
  const report = JSON.stringify({ userAgent: navigator.userAgent, backend, timings }, null, 2);
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([report], { type: 'application/json' }));
  download.hidden = false;
}

function start(schemes: readonly KemScheme[]): void {
  const timings: Timing[] = [];
  const started = new Worker(new URL('worker.js', document.baseURI), { type: 'module' });
  setWorker(started);
  results.replaceChildren();
  download.hidden = true;
  showStatus('Loading…');

  started.onerror = () => finish('The benchmark could not be loaded. Reload the page.', true);
  started.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
    if (worker !== started) return;
    switch (data.type) {
      case 'progress':
        progress.value = data.fraction;
        showStatus(`${data.step}…`);
        break;
      case 'result':
        timings.push(...data.timings);
        results.append(drawChart(data.scheme, data.timings));
        break;
      case 'done':
        offerDownload(data.backend, timings);
        finish(`Done. pq-conclave ran its ${data.backend === 'simd' ? 'SIMD' : 'portable'} build.`);
        progress.value = 1;
        break;
      case 'failed':
        finish(`The benchmark failed. ${data.reason}`, true);
    }
  };
  started.postMessage({ schemes } satisfies WorkerRequest);
}

for (const name of kemSchemes) {
  const checked = checkedAtFirst.includes(name);
  const box = Object.assign(element('input', ''), { type: 'checkbox', name, checked });
  choices.append(element('label', '', box, name));
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const chosen = new FormData(form);
  const schemes = kemSchemes.filter((scheme) => chosen.has(scheme));
  if (worker) finish('Stopped.');
  else if (schemes.length === 0) showStatus('Choose at least one scheme.', true);
  else start(schemes);
});
