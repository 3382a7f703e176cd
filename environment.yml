# Runs, validates and builds the book. A test holds these versions equal to pyproject.toml's.
name: chemlib-book
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  # The library
  - beautifulsoup4>=4.12
  - joblib>=1.4
  - matplotlib-base>=3.9
  - numpy>=2.2
  - openpyxl>=3.1
  - pandas>=2.2
  - scikit-learn>=1.7
  - scipy>=1.17
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # The notebooks
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  # The site and the course pack
  - hatchling>=1.27
  - jupyter-book>=1.0.4,<2
  - nbgrader>=0.9.5
  # pytest book
  - nbval>=0.11
  - pytest>=8.2
  - pytest-xdist>=3.6
  - pip
  - pip:
      - sphinx-mathjax-offline>=0.0.2
      - -e .
