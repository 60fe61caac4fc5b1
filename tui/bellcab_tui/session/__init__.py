"""What goes on behind the screen: runs, matches and episodes, each on a worker thread."""
