# The rivals' own environment. None of these is a dependency of lpr.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - graph-tool-base=2.98
  - networkx
  - psutil
  - scipy
  - pip
  - pip:
      - sparse-dot-topn==1.2.*
