//! A game runtime for the browser and the desktop that does only the work a player can see.
