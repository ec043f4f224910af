echo "It ends before any move."
