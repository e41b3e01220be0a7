"""The next step of an errand on a web page. The sites are made up."""
