"""The cldfbench commands. Every cldfbench call imports these modules, so their heavy imports are lazy."""
