#!/bin/sh
# Times one of Weka's classifiers on the last column of a CSV file: its fit
# alone, as Weka reports it, or with "validate" the whole ten-fold run.
set -e
csv=$1 class=weka.classifiers.$2 arff=${1%.csv}.arff
weka() { java -Xmx8g -Xss64m -cp "${WEKA_JAR:-/usr/share/java/weka.jar}" "$@"; }
[ -f "$arff" ] || weka weka.core.converters.CSVLoader "$csv" >"$arff"
if [ "$3" = validate ]; then
	began=$(date +%s%N)
	weka "$class" -t "$arff" -x 10 -o >/dev/null
	echo "seconds $(($(date +%s%N) - began))e-9"
else
	weka "$class" -t "$arff" -no-cv -o | sed -n 's/^Time taken to build model: \([0-9.]*\).*/seconds \1/p'
fi
