import { Server } from 'node:http';
import react from '@vitejs/plugin-react';
import { createRelay } from 'pq-conclave/relay';
import { defineConfig, type HttpServer } from 'vite';

/** The app looks for its relay at /relay. In production, have your proxy send that to one. */
async function addRelay({ httpServer }: { httpServer: HttpServer | null }): Promise<void> {
  if (httpServer instanceof Server) await createRelay({ server: httpServer, path: '/relay' });
}

export default defineConfig({
  plugins: [
    react(),
    { name: 'relay', configureServer: addRelay, configurePreviewServer: addRelay },
  ],
});
