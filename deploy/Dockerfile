# The relay alone, which needs no WASM. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t pq-conclave-relay .
FROM node:24-alpine AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json tsconfig.build.json ./
COPY src src
COPY server server
COPY cli cli
# Checking types would need the files that the WASM build generates.
RUN npx tsc --project tsconfig.build.json --outDir dist --noCheck --declaration false

FROM node:24-alpine
WORKDIR /app
COPY package.json package-lock.json LICENSE ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY --from=build /source/dist dist
ENV NODE_ENV=production CONCLAVE_HOST=0.0.0.0 PORT=8080
# The image's own user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js", "relay"]
