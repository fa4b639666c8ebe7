"""The shapes that are drawn: regions, projections and contours."""
