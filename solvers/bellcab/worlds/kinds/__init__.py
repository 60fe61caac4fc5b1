"""One module a kind of world: its rules, its options and its layout."""
