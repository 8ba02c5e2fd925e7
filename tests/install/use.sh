#!/bin/sh
# Summarizes, extracts and scores with the command in the arguments, on the files beside this one.
set -eu
cd "$(dirname "$0")"
# Each copy packs the weights for itself.
rm -rf cache
export XDG_CACHE_HOME="$PWD/cache"
exec 2>&1
"$@" summarize -m model --json ferry.txt
"$@" summarize -m model --precision int8 ferry.txt
"$@" generate -m model --json --num-beams 4 -p "The pier is closed."
"$@" extract -n 2 ferry.txt
"$@" extract -n 2 ferry.txt | "$@" rouge --whole --stem - ferry.txt
