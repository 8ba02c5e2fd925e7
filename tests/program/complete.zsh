# Types each argument and a Tab into an interactive zsh, and prints the line that results.
zmodload zsh/zpty
zpty shell 'TERM=dumb zsh -f -i'
zpty -w shell "fpath=($PWD \$fpath); autoload -U compinit; compinit -D -u"
zpty -w shell 'show() { print -r -- "<<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey ^T show'
zpty -w shell 'print READY$((1 + 1))'
zpty -r -m shell reply '*READY2*'
for typed; do
  zpty -w -n shell "$typed"$'\t\C-t'
  zpty -r -m shell reply '*<<pith*>>*'
  print -r -- "${${reply##*<<}%%>>*}"
done
zpty -d shell
