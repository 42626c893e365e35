"""A module for each driver, imported when one of its transactions is first seen."""
