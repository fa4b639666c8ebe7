"""The mathematics: points, settings, rules, models and geometry. No files, threads or Qt."""
