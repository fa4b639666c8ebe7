"""The state of one window: its document, playback and background work. It has no widgets."""
