#!/bin/sh
# Makes what compose.yaml needs: .env, with new passwords, and the project folder.
# It leaves alone whatever exists.
set -eu
cd "$(dirname "$0")"
umask 077

owner="$(id -u):$(id -g)"
if [ "$(id -u)" = 0 ]; then
    owner=10001:10001 # the image's own user, so that no role runs as root
fi

if [ ! -e project ]; then
    mkdir project
    cp ../moodtide/templates/moodtide.toml project/
    chown -R "$owner" project
    echo "Made $PWD/project. Add watches and sources to its moodtide.toml."
fi

if [ ! -e .env ]; then
    {
        echo "PROJECT_OWNER=$owner"
        for name in WEB_TOKEN GRAFANA_ADMIN_PASSWORD GRAFANA_DB_PASSWORD CLICKHOUSE_PASSWORD \
            KAFKA_PASSWORD; do
            echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
        done
        printf '# %s\n' CRAWLERS=2 WORKERS=1 WEB_PORT=8340 GRAFANA_PORT=3000 EXTRAS=
    } > .env
    echo "Made $PWD/.env, which holds the page's token and Grafana's password."
fi
