# The rivals' own environment. None of these is a dependency of lpr.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - graph-tool-base=2.98
  - networkx
  - pandas
  - psutil
  - pyarrow
  - scipy
  - pip
  - pip:
      - igraph==1.0.*
      - implicit==0.7.*
      - sparse-dot-topn==1.2.*
