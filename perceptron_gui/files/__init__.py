"""The reading of tables, and the reading and writing of models, projects and exports."""
