FROM node:26-slim AS build
WORKDIR /app
COPY . .
RUN npm run build && npm pack --ignore-scripts --pack-destination /tmp

FROM node:26-slim
COPY --from=build /tmp/xcom-browser-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/xcom-browser-*.tgz && rm /tmp/xcom-browser-*.tgz && npm cache clean --force
USER node
# A container is reached from outside its own loopback, so this image always requires sign-in.
ENV XCOM_BROWSER_HOST=0.0.0.0
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["xcom-browser"]
