#!/usr/bin/env bash
# make.sh OFB GAME: makes this folder's fixtures with the binary OFB, and the build of OpenFront in GAME.
set -euo pipefail
ofb=$(realpath "$1") game=$(realpath "$2") here=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)
export OFB_DATA=$work/data OFB_GAME=practice
(cd "$work" && exec python3 "$here/model.py") &
model=$!
trap 'kill $model; rm -r "$work" /tmp/expander.py' EXIT
# A store holds the working folder of an exec: agent, so it is one that every machine has.
cp "$here/expander.py" /tmp && cd /tmp
until (: </dev/tcp/127.0.0.1/18471) 2>/dev/null; do sleep 0.1; done

"$ofb" eval "$here/suite.yaml" --jobs 1

# A trial that is interrupted in its second decision.
"$ofb" eval "$here/brief.yaml" --name released --model stuck --base-url http://127.0.0.1:18471/v1 --input-price 1 --output-price 4 &
until [[ -e $work/stuck ]]; do sleep 0.1; done
kill -TERM $! && ! wait $!

"$ofb" run --scenario "$here/brief.yaml" --agent random
"$ofb" export last | gzip -9n >"$here/run.json.gz"
"$ofb" fork last --at 1 --pick hold:1 --agent greedy
"$ofb" run --task hackernews --agent scripted "upvote the servo story"

"$ofb" export released | gzip -9n >"$here/evaluation.json.gz"
"$ofb" report released --json | gzip -9n >"$here/report.json.gz"
"$ofb" runs --json | gzip -9n >"$here/runs.json.gz"
gzip -9n <"$OFB_DATA/ofb.db" >"$here/ofb.db.gz"

export OFB_DATA=$work/real OFB_GAME=$game
printf 'map: Four Islands\nsize: Compact\nminutes: 1\ninterval: 200\n' >"$work/islands.yaml"
"$ofb" run --scenario "$work/islands.yaml" --model mock-1 --base-url http://127.0.0.1:18471/v1 --view off
"$ofb" export last | gzip -9n >"$here/openfront.json.gz"
