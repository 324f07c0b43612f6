# A worker. Temporal's native core needs glibc, so this is not Alpine.
FROM node:20.20.2-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:20.20.2-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates fonts-liberation \
  && rm -rf /var/lib/apt/lists/* && install -d -o node /data
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/bin /app/bin
COPY --from=build /app/dist /app/dist
COPY --from=build /app/presets /app/presets
USER node
WORKDIR /data
HEALTHCHECK --interval=15s --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:9464/metrics').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["node", "/app/bin/mtflow.mjs", "worker", "--root", "/data", "--metrics", "9464"]
