while read -r word rest; do
  case $word in
    ugi) echo ugiok ;;
    isready) echo readyok ;;
    go) echo bestmove a1 ;;
    quit) exit ;;
  esac
done
