"""The cldfbench commands. Every cldfbench call imports these modules, so keep their imports light."""
