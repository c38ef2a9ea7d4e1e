"""One judge for each kind of evidence. A judge lives from one rescan to the next."""
