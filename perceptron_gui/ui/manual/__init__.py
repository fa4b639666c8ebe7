"""The manual: the pages of docs/, shown and searched without a network."""
