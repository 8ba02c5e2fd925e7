# Fills the current folder with the files that the examples name. $1 is the checkout.
# shellcheck shell=bash
samples=$1/data/samples
mkdir -p data scripts articles archive notes
cp -r "$samples" data/
cp -r "$1/tests/fixtures/models/t5" my-model
ln -s "$(type -P pith)" scripts/run

for name in article minutes new report; do cp "$samples/ferry.txt" $name.txt; done
for name in notes review; do cp "$samples/bees.md" $name.md; done
for folder in articles archive notes; do cp "$samples"/{ferry.txt,bees.md} $folder; done
echo 'The ferry stops for ten weeks. The work will cost 7.4 million pounds.' >summary.txt

# A paragraph a line; its first sentence serves as its summary, and its second as a system's.
grep . article.txt >tweets.txt
for name in gold a; do sed 's/\. .*/./' tweets.txt >$name.txt; done
for name in out b; do sed 's/[^.]*\. //' tweets.txt >$name.txt; done
for name in gold a out b; do cat $name.txt $name.txt >twice && mv twice $name.txt; done
cp gold.txt prompts.txt
sed 's/.*/{"text": "&"}/' prompts.txt >prompts.jsonl
awk -F '\\. ' '{ printf "{\"id\": %d, \"document\": \"%s\", \"summary\": \"%s.\"}\n", NR, $0, $1 }' \
  tweets.txt >test.jsonl
cp test.jsonl pairs.jsonl
seq 12 | sed 's/.*/{"document": "Ann: Is pier & open?\\nBo: No, it is shut.", "summary": "Pier & is shut."}/' \
  >chats.jsonl
sed 's/.*/{"page": {"body": "&"}},/; 1s/^/[/; $s/,$/]/' tweets.txt >dump.json
awk -F '\\. ' 'NR == 1 { print "body,gist" } { printf "\"%s\",\"%s\"\n", $0, $1 }' tweets.txt >tickets.csv
pith extract -n 1 test.jsonl | tee main.jsonl train.jsonl >out.jsonl

{
  echo '<!doctype html><title>The pier</title><article>'
  sed 's|.*|<p>&</p>|' tweets.txt
} >paper.html

# A PDF's table of offsets is left out, since readers rebuild it.
cat >report.pdf <<PDF
%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >> >> endobj
4 0 obj <<>> stream
BT /F 11 Tf 14 TL 60 780 Td
$(fold -s -w 90 article.txt | sed "s/.*/(&) '/")
ET
endstream endobj
trailer <</Root 1 0 R>>
PDF
