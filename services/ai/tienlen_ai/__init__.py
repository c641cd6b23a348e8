"""The computer player: one seat's view in, a move out."""
