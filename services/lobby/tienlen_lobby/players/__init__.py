"""Who the players are: accounts, tokens, names, blocks and ratings."""
