"""Tables in; models, projects and exports out."""
