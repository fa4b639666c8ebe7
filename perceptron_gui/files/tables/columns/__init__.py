"""This package decides what each column of a `Table` is for. Start at `roles.find_roles`."""
