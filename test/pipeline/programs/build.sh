#!/usr/bin/env bash
# Builds the OpenTelemetry Collector (needs Go) and fetches Apache Kafka (needs Maven), unless the cache has them.
# Prints their folder, which is named after the files here, so that a change to them builds anew.
set -euo pipefail
cd "$(dirname "$0")"

cache="${XDG_CACHE_HOME:-$HOME/.cache}/plantrace"
folder="$cache/pipeline-$(cat collector/{go.mod,go.sum,main.go} kafka/pom.xml | cksum | cut -d' ' -f1)"

if [ ! -d "$folder" ]; then
  for program in go mvn; do
    command -v "$program" >/dev/null || { echo "the pipeline's tests need \`$program\` on the PATH" >&2 && exit 1; }
  done
  echo "building the Collector and fetching Kafka, which takes some minutes the first time" >&2
  mkdir -p "$cache"
  partial="$(mktemp -d "$folder.XXXXXX")"
  trap 'rm -rf "$partial"' EXIT
  mvn -q -B -f kafka/pom.xml dependency:copy-dependencies -DoutputDirectory="$partial/kafka" >&2 &
  CGO_ENABLED=0 go build -C collector -buildvcs=false -trimpath -ldflags='-s -w' -o "$partial/otelcol" .
  wait $!
  [ -d "$folder" ] || mv "$partial" "$folder"
fi
echo "$folder"
