"""The window's export commands, and the pictures, GIFs and web pages that `render` makes too."""
