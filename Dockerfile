# The server alone. A copy of a vault without Obsidian needs no plugin.
FROM rust:1.96-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package my-bridge

FROM debian:bookworm-slim
# Certificates for `my-bridge embed`, curl for the health check, and time zones for daily notes.
# A new volume takes its owner from the folder that it covers.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 1000 -g 1000 -m 700 /state
COPY --from=build /source/target/release/my-bridge /usr/local/bin/my-bridge
ENV VAULT_PATH=/vault MY_BRIDGE_STATE_DIR=/state MY_BRIDGE_BACKEND=disk
# A variable, since options given to the container would replace a CMD.
ENV MY_BRIDGE_HTTP=0.0.0.0:8751
USER 1000:1000
EXPOSE 8751
HEALTHCHECK --interval=30s --timeout=5s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8751/health"]
ENTRYPOINT ["my-bridge"]
