"""The checker of a student's numbers, and the maker of worksheets. Neither uses Qt."""
