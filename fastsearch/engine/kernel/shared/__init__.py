"""What every search uses: the table, move ordering, stopping and the network."""
