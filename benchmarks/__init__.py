"""Every figure in docs/figures.md, each beside its target."""
