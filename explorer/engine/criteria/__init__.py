"""The measures of error, one a file. Each follows `explorer.engine.scan.Criterion`."""
