"""The state of one window: its document, its playback and its background work. It has no widgets."""
