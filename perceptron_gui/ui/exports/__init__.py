"""Pictures, GIFs and web pages, for the window and for `render` alike."""
