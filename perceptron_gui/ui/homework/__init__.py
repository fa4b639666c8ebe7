"""The widgets for checking work and making worksheets."""
