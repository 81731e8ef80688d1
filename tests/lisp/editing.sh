#!/bin/sh
# tests/lisp/editing.sh TELAIO COUNT SEED FILE...
# Gives each program COUNT random edits, and fails unless it then prints what it did. The input of NAME.f is
# NAME.reference_input, if there is one. Programs that fail stay in the folder edits.
telaio=$1 count=$2 seed=$3 status=0
shift 3

# The output of the program $1 in a folder of its own, $2.
output() (
  mkdir "$2" && cd "$2" && gfortran -O0 -w -std=legacy -fcheck=bounds -o program "$1" || exit
  timeout 120 ./program < "$input" > printed 2> errors
  echo "status $?" >> printed
)

for file; do
  file=$(realpath "$file") folder=$PWD/edits/$(basename "$file") seed=$((seed + 1))
  input=${file%.*}.reference_input edited=$folder/$(basename "$file")
  [ -f "$input" ] || input=/dev/null
  rm -rf "$folder"
  mkdir -p "$folder"
  if "$telaio" run tests/lisp/editing.lisp "$count" "$seed" "$file" "$edited" &&
    output "$file" "$folder/before" && output "$edited" "$folder/after" &&
    cmp "$folder/before/printed" "$folder/after/printed"; then
    rm -r "$folder"
  else
    echo "FAILED $file with seed $seed"
    status=1
  fi
done
exit $status
